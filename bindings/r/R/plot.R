# Pictures, in base graphics. The library places the variables.

edge_colours <- c(positive = "#1f5fa8", negative = "#d6451b", unsigned = "#303840")

# In points. A simulation has no picture of its own, and stands in a ring.
network_layout <- function(x) {
  if (inherits(x, "chordata_simulate")) {
    count <- length(x$variables)
    angles <- 2 * pi * (seq_len(count) - 1L) / count
    places <- cbind(x = sin(angles), y = cos(angles)) * max(80, 10 * count)
    return(`rownames<-`(places, x$variables))
  }
  text <- textConnection(output_text(x, "positions"), encoding = "bytes")
  on.exit(close(text))
  table <- utils::read.csv(
    text, colClasses = c("character", "numeric", "numeric"), na.strings = character()
  )
  names <- `Encoding<-`(table$variable, "UTF-8")
  # The library's CSV guards a name such as "=a" from spreadsheets with an apostrophe.
  names <- ifelse(names %in% x$variables, names, substring(names, 2L))
  matrix(c(table$x, table$y), ncol = 2L, dimnames = list(names, c("x", "y")))
}

plot.chordata_network <- function(x, layout = x, groups = NULL, labels = NULL, edge_labels = FALSE,
                                  legend = TRUE, cex = NULL, main = NULL, ...) {
  places <- if (missing(layout)) network_layout(x) else stated_layout(layout, x$variables)
  nodes <- node_styles(x, rownames(places), groups, labels)
  panels <- if (inherits(x, "chordata_compare")) as.list(x$groups$group) else list(NULL)
  edges <- lapply(panels, function(group) drawn_edges(x, group, rownames(places)))
  largest <- max(abs(unlist(lapply(edges, `[[`, "weight"))), 1e-9)
  if (is.null(main) && length(panels) > 1L) {
    main <- unlist(panels)
  }

  settings <- list(mar = c(if (legend) 2 else 0, 0, if (is.null(main)) 0 else 2.5, 0) + 0.8)
  if (length(panels) > 1L) {
    settings$mfrow <- rev(grDevices::n2mfrow(length(panels)))
  }
  before <- graphics::par(settings)
  on.exit(graphics::par(before))
  grDevices::dev.hold()
  on.exit(grDevices::dev.flush(), add = TRUE)
  for (k in seq_along(panels)) {
    size <- open_panel(places, nodes$label, cex)
    draw_edges(edges[[k]], places, largest, size, edge_labels)
    draw_nodes(places, nodes, size)
    graphics::title(main = if (!is.null(main)) rep(main, length.out = k)[k], ...)
    if (legend) draw_legend(edges[[k]], nodes$colours)
  }
  invisible(places)
}

stated_layout <- function(layout, variables) {
  places <- as_layout(layout, variables, "layout=")
  if (!all(variables %in% rownames(places))) {
    fail("option", "layout= has no place for %s", quoted(setdiff(variables, rownames(places))))
  }
  places[match(variables, rownames(places)), , drop = FALSE]
}

node_styles <- function(x, names, groups, labels) {
  entries <- function(given, what) {
    found <- as_entries(given, x$variables, what)
    unknown <- setdiff(names(found), x$variables)
    if (length(unknown) > 0L) {
      note("%s names what the graph lacks: %s.", what, quoted(unknown))
    }
    found
  }
  groups <- if (is.null(groups)) attr(x, "state")$groups else entries(groups, "groups=")
  levels <- unique(groups[names(groups) %in% names])
  colours <- stats::setNames(grDevices::hcl.colors(length(levels), "Set 3"), levels)
  fill <- if (is.null(groups)) NA else colours[match(groups[names], levels)]
  label <- if (is.null(labels)) names else entries(labels, "labels=")[names]
  list(
    label = ifelse(is.na(label), names, label), fill = ifelse(is.na(fill), "white", fill),
    colours = colours
  )
}

# Weakest first, so that the strongest lie on top.
drawn_edges <- function(x, group, names) {
  edges <- network_edges(x, group)
  weight <- signed_weights(edges)
  is_unsigned <- if (is.null(edges[["sign"]])) is.null(edges[["weight"]]) else edges$sign %in% 0L
  drawn <- data.frame(
    from = match(edges$from, names), to = match(edges$to, names), weight = weight,
    kind = ifelse(is_unsigned & weight >= 0, "unsigned", ifelse(weight < 0, "negative", "positive"))
  )
  drawn$weight[is.na(weight)] <- 0 # as after an interrupted sample
  drawn <- drawn[!is.na(drawn$from + drawn$to), ]
  strongest <- if (is.null(x$options[["strongest"]])) Inf else as.double(x$options[["strongest"]])
  utils::tail(drawn[order(abs(drawn$weight)), ], strongest)
}

# Half the width and height of each label's box.
box_sizes <- function(labels, cex, units) {
  line <- graphics::strheight("M", units, cex = cex)
  list(
    x = pmax(graphics::strwidth(labels, units, cex = cex) / 2 + 0.6 * line, 1.1 * line),
    y = graphics::strheight(labels, units, cex = cex) / 2 + 0.6 * line
  )
}

# Fills the panel with the layout. Returns the size of text, by default the largest that keeps the
# boxes apart.
open_panel <- function(places, labels, cex) {
  graphics::plot.new()
  boxes <- box_sizes(labels, 1, "inches")
  spans <- pmax(apply(places, 2L, function(v) diff(range(v))), 1e-9)
  inches_per_unit <- function(cex) {
    room <- graphics::par("pin") - 2.1 * cex * c(max(boxes$x), max(boxes$y))
    min(pmax(room, 0.1) / spans)
  }
  if (is.null(cex)) {
    clearance <- pmax(
      abs(outer(places[, 1L], places[, 1L], "-")) / outer(boxes$x, boxes$x, "+"),
      abs(outer(places[, 2L], places[, 2L], "-")) / outer(boxes$y, boxes$y, "+")
    )
    clearance <- min(clearance[upper.tri(clearance)], Inf)
    fits <- function(size) 1.1 * size <= clearance * inches_per_unit(size)
    cex <- Find(fits, seq(1, 0.25, by = -0.05), nomatch = 0.2)
  }
  centre <- apply(places, 2L, function(v) mean(range(v)))
  half <- graphics::par("pin") / inches_per_unit(cex) / 2
  graphics::plot.window(
    centre[1L] + c(-1, 1) * half[1L], centre[2L] + c(-1, 1) * half[2L],
    xaxs = "i", yaxs = "i", asp = 1
  )
  cex
}

draw_edges <- function(edges, places, largest, cex, has_labels) {
  from <- places[edges$from, , drop = FALSE]
  to <- places[edges$to, , drop = FALSE]
  relative <- if (all(edges$weight == 1)) 0.3 else abs(edges$weight) / largest
  # Mixed with white, since not every device can draw what is translucent.
  ink <- t(grDevices::col2rgb(edge_colours[edges$kind]))
  colours <- grDevices::rgb(255 - (255 - ink) * pmin(1, 0.15 + 1.4 * relative), maxColorValue = 255)
  graphics::segments(
    from[, 1L], from[, 2L], to[, 1L], to[, 2L],
    col = colours, lwd = cex * (0.6 + relative * max(3, 7 - nrow(edges) / 30))
  )
  if (has_labels && nrow(edges) > 0L) {
    text <- list(label = sprintf("%.2f", edges$weight), fill = "white")
    draw_nodes((from + to) / 2, text, 0.7 * cex, border = NA)
  }
}

draw_nodes <- function(places, nodes, cex, border = "#4d5560") {
  boxes <- box_sizes(nodes$label, cex, "user")
  graphics::rect(
    places[, 1L] - boxes$x, places[, 2L] - boxes$y, places[, 1L] + boxes$x, places[, 2L] + boxes$y,
    col = nodes$fill, border = border, lwd = cex, xpd = NA
  )
  graphics::text(places, labels = nodes$label, cex = cex, xpd = NA)
}

draw_legend <- function(edges, colours) {
  kinds <- intersect(names(edge_colours), edges$kind)
  if (identical(kinds, "unsigned")) {
    kinds <- character()
  }
  is_line <- rep(c(TRUE, FALSE), c(length(kinds), length(colours)))
  if (length(is_line) == 0L) {
    return()
  }
  entries <- paste0(c(kinds, names(colours)), "     ") # legend() leaves no room between them
  place <- function(cex, plot) {
    graphics::legend(
      mean(graphics::par("usr")[1:2]), graphics::par("usr")[3L], entries,
      col = c(edge_colours[kinds], rep("#4d5560", length(colours))), lty = ifelse(is_line, 1, 0),
      lwd = ifelse(is_line, 3, 1), pch = ifelse(is_line, NA, 22), pt.cex = 2 * cex,
      pt.bg = c(rep(NA, length(kinds)), colours), seg.len = 1.2, text.width = NA,
      horiz = TRUE, xjust = 0.5, bty = "n", cex = cex, xpd = NA, plot = plot
    )
  }
  room <- diff(graphics::par("usr")[1:2])
  place(0.8 * min(1, room / place(0.8, plot = FALSE)$rect$w), plot = TRUE)
}

# ---- Results that are not networks ----

plot.chordata_regress <- function(x, xlab = "probability of inclusion", ...) {
  candidates <- x$candidates[order(x$candidates$share), ]
  graphics::dotchart(
    candidates$share, candidates$name,
    xlim = c(0, 1), xlab = xlab, pch = ifelse(candidates$name %in% x$predictors, 19, 1), ...
  )
  invisible(x)
}

plot.chordata_cross_validate <- function(x, xlab = "held-out log-likelihood, less the best", ...) {
  table <- x$comparison[rev(which(is.finite(x$comparison$difference))), ]
  errors <- ifelse(is.na(table$standard_error), 0, table$standard_error)
  low <- table$difference - errors
  high <- table$difference + errors
  graphics::dotchart(
    table$difference, paste(table$score_name, table$predictive, sep = ", "),
    xlim = range(low, high), xlab = xlab, pch = 19, ...
  )
  graphics::segments(low, seq_along(low), high)
  invisible(x)
}

plot.chordata_cluster <- function(x, data = NULL, ...) {
  colours <- grDevices::hcl.colors(x$groups, "Dark 3")
  if (is.null(data)) {
    means <- do.call(cbind, x$components$mean)
    graphics::matplot(
      means, type = "b", lty = 1, pch = 19, col = colours, xaxt = "n", xlab = "", ylab = "mean", ...
    )
    graphics::axis(1L, seq_along(x$grouped_by), x$grouped_by)
    graphics::legend("topright", legend = x$components$group, col = colours, pch = 19, bty = "n")
    return(invisible(x))
  }
  columns <- flat_columns(data, "data=")
  if (!all(x$grouped_by %in% names(columns)) || length(columns[[1L]]) != length(x$assignments)) {
    fail("data", "data= must be the rows that were clustered")
  }
  graphics::plot(list2DF(columns[x$grouped_by]), col = colours[x$assignments], ...)
  invisible(x)
}
