/* Other packages' methods, run through R as outside commands. */
#ifndef CHD_BENCH_COMPARE_PEERS_H
#define CHD_BENCH_COMPARE_PEERS_H

#include "bench/compare/entrant.h"

words peer_names(bool installed_only);

/* Completes an entrant whose name is a peer's, and quits if that is not installed. Returns false
 * for any other name. */
bool enter_peer(entrant *named);

/* Why the peer cannot be given these data, or NULL. */
const char *peer_objection(const entrant *who, const dataset *set);

#endif
