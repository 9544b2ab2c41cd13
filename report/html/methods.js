/* A paragraph for a paper. Each sentence follows from members of the result, and is left out
 * without them. */
/* global element, section, formatCell */
/* exported methodsSection */
'use strict';

const SOURCES = {
    akaike: ['Akaike, 1974', 'Akaike, H. (1974). A new look at the statistical model identification. IEEE Transactions on Automatic Control, 19, 716–723.'],
    besag: ['Besag, 1975', 'Besag, J. (1975). Statistical analysis of non-lattice data. The Statistician, 24, 179–195.'],
    borkulo: ['van Borkulo et al., 2023', 'van Borkulo, C. D., van Bork, R., Boschloo, L., Kossakowski, J. J., Tio, P., Schoevers, R. A., Borsboom, D., & Waldorp, L. J. (2023). Comparing network structures on three aspects: A permutation test. Psychological Methods, 28, 1273–1285.'],
    corander: ['Corander & Marttinen, 2006', 'Corander, J., & Marttinen, P. (2006). Bayesian model learning based on predictive entropy.'],
    dawid: ['Dawid & Lauritzen, 1993', 'Dawid, A. P., & Lauritzen, S. L. (1993). Hyper Markov laws in the statistical analysis of decomposable graphical models. The Annals of Statistics, 21, 1272–1317.'],
    dempster: ['Dempster et al., 1977', 'Dempster, A. P., Laird, N. M., & Rubin, D. B. (1977). Maximum likelihood from incomplete data via the EM algorithm. Journal of the Royal Statistical Society, Series B, 39, 1–38.'],
    epskamp: ['Epskamp et al., 2018', 'Epskamp, S., Borsboom, D., & Fried, E. I. (2018). Estimating psychological networks and their accuracy: A tutorial paper. Behavior Research Methods, 50, 195–212.'],
    foygel: ['Foygel & Drton, 2010', 'Foygel, R., & Drton, M. (2010). Extended Bayesian information criteria for Gaussian graphical models. Advances in Neural Information Processing Systems, 23, 604–612.'],
    fruchterman: ['Fruchterman & Reingold, 1991', 'Fruchterman, T. M. J., & Reingold, E. M. (1991). Graph drawing by force-directed placement. Software: Practice and Experience, 21, 1129–1164.'],
    lauritzen: ['Lauritzen, 1996', 'Lauritzen, S. L. (1996). Graphical Models. Oxford University Press.'],
    liu: ['Liu et al., 2009', 'Liu, H., Lafferty, J., & Wasserman, L. (2009). The nonparanormal: Semiparametric estimation of high dimensional undirected graphs. Journal of Machine Learning Research, 10, 2295–2328.'],
    olsson: ['Olsson, 1979', 'Olsson, U. (1979). Maximum likelihood estimation of the polychoric correlation coefficient. Psychometrika, 44, 443–460.'],
    schwarz: ['Schwarz, 1978', 'Schwarz, G. (1978). Estimating the dimension of a model. The Annals of Statistics, 6, 461–464.'],
    silander: ['Silander et al., 2018', 'Silander, T., Leppä-aho, J., Jääsaari, E., & Roos, T. (2018). Quotient normalized maximum likelihood criterion for learning Bayesian network structures. Proceedings of Machine Learning Research, 84, 948–957.'],
};

/* In any sentence, {name} cites a source. So no sentence may hold users' text. */
const SCORES = {
    ebec: 'the Bayesian entropy criterion {corander} with a prior on the edges',
    bec: 'the Bayesian entropy criterion {corander}',
    bic: 'the Bayesian information criterion {schwarz}',
    ebic: 'the extended Bayesian information criterion {foygel}',
    aic: 'Akaike’s information criterion {akaike}',
    bayes: 'the marginal likelihood {dawid}',
    qnml: 'the quotient normalised maximum likelihood {silander}',
};

function counted(count, noun) {
    return `${formatCell(count)} ${noun}${count === 1 ? '' : 's'}`;
}

function onData(result) {
    const {options} = result, ranked = (result.ranked || []).length;
    return [
        `We estimated an undirected graphical model {lauritzen} of ${counted(result.variables.length, 'variable')} (n = ${formatCell(Math.round(result.n))}) with chordata ${result.version}. An edge joins two variables that are dependent given all the others.`,
        result.rows_dropped && `We dropped ${counted(result.rows_dropped, 'incomplete row')}.`,
        result.effective_n && 'Binary and ordinal variables were modelled as thresholded normal variables, through polychoric and polyserial correlations {olsson}.',
        result.gaps && (result.effective_n
            ? `Despite ${counted(result.gaps, 'missing value')}, each pair of variables used all the rows that observed it.`
            : `We kept the rows with ${counted(result.gaps, 'missing value')} by the EM algorithm {dempster}, which assumes that values are missing at random.`),
        options['normal-scores'] && 'Continuous variables were replaced by their normal scores {liu}.',
        ranked && `We replaced ${counted(ranked, 'variable')} that departed from normality by normal scores {liu}.`,
        result.permutations && result.types.includes('gaussian') && 'Continuous variables were standardised within each group.',
        options.bins && 'Continuous variables were cut into bins.',
        result.rows_downweighted && 'Outlying rows were given less weight.',
        options.weights && 'Rows were weighted, and n is the effective sample size.',
        result.compositional && 'The parts of the composition were modelled by their centred log-ratios.',
        result.covariates && `The model is conditional on ${counted(result.covariates.length, 'covariate')}.`,
        result.lags && `The graph is that of the innovations of an autoregression of order ${result.lags}.`,
        result.factors > 0 && `The graph is conditional on ${counted(result.factors, 'hidden factor')}.`,
    ];
}

function onGraph(result) {
    const {options} = result, isGeneral = 'surrogate_score' in result;
    const family = isGeneral ? 'graphs' : 'decomposable graphs';
    return [
        SCORES[result.score_name] && `Graphs were scored by ${SCORES[result.score_name]}.`,
        result.surrogate_score && `The ${result.surrogate_score} {besag} stood in for the likelihood.`,
        result.edge_prior && `The prior probability of an edge, ${formatCell(result.edge_prior)}, was estimated from the data.`,
        options['edge-prior'] && `The prior probability of an edge was ${Number(options['edge-prior'])}.`,
        (options.require || options.forbid) && 'Some edges were required or forbidden beforehand.',
        options['max-clique'] && `Cliques were limited to ${counted(Number(options['max-clique']), 'variable')}.`,
        'fill_edges' in result && 'The graph was stated beforehand, and fitted to the data.',
        result.strategy && `We searched the decomposable graphs (strategy ‘${result.strategy}’)${isGeneral ? ' and then all graphs' : ''}. The graph reported is ${result.proven ? 'proven the best decomposable graph' : 'the best that was found, which is not proven the best of all'}.`,
        'score_forgone' in result && !options.score && 'The final choice among graphs used a prior that favours those which are chordal or nearly so.',
        result.method === 'exact' && `Each edge’s probability was found by enumerating all ${formatCell(result.allowed_graphs)} allowed ${family}.`,
        result.method === 'chain' && `Each edge’s probability was estimated from ${counted(result.chains, 'Markov chain')} over ${family}, of ${counted(result.steps, 'step')} in all (R-hat ${formatCell(result.r_hat)}).`,
        result.converged === false && 'The chains did not agree, so these probabilities are unreliable.',
    ];
}

function onResampling(result) {
    const {options} = result;
    return [
        result.resamples && `Intervals and the frequency of each edge come from learning the graph again on ${counted(result.resamples, 'bootstrap resample')} {epskamp}.`,
        result.case_dropping && 'The stability of the centralities was assessed by dropping cases {epskamp}.',
        result.permutations && `A graph was learned for each of ${result.groups.length} groups, and they were compared by ${counted(result.permutations, 'permutation')} of the groups’ labels${result.paired ? ' within subjects' : ''} {borkulo}. The largest difference in an edge was ${formatCell(result.largest_difference)} (p = ${formatCell(result.p_value)}), and that in total strength ${formatCell(result.strength_difference)} (p = ${formatCell(result.strength_p_value)}).`,
        result.permutations && 'The p-values of single edges and centralities were adjusted for multiplicity, by the largest difference of their kind in each permutation.',
        options.layout !== 'circle' && !options['layout-from'] && 'The picture has a weighted force-directed layout {fruchterman}, in which distances are not to scale.',
    ];
}

function methodsSection(result, command) {
    const cited = new Set();
    const paragraph = [...onData(result), ...onGraph(result), ...onResampling(result)]
        .filter(sentence => sentence).join(' ').replace(/{(\w+)}/g, (_, name) => {
            cited.add(name);
            return `(${SOURCES[name][0]})`;
        });
    const isTimed = result.options.seconds || ['seconds', 'interrupted'].includes(result.ending);
    return section('methods', 'Methods', element('p', {}, paragraph),
        element('h3', {}, 'References'),
        element('ul', {}, [...cited].sort().map(name => element('li', {}, SOURCES[name][1]))),
        element('h3', {}, 'Command'), element('pre', {id: 'command'}, command),
        isTimed && element('p', {class: 'note'},
            'This run was limited by the clock or stopped, so another may give a different result.'));
}
