# For each line of input, NAME<tab>CSV, prints the wall and the CPU seconds that R's own packages take for a feature.
eigenvalues_and_loadings <- function(x, rows) {
  fit <- prcomp(x[rows, ], scale. = TRUE, retx = FALSE)
  c(fit$sdev^2, fit$rotation[, 1:3])
}
save_figures <- function(fit) {
  for (plot in list(fviz_eig(fit), fviz_pca_biplot(fit, label = "var"), fviz_contrib(fit, "var"))) {
    ggsave(tempfile(fileext = ".png"), plot, width = 6, height = 5, dpi = 300)
    ggsave(tempfile(fileext = ".svg"), plot, device = svg, width = 6, height = 5)
  }
}
peers <- list(
  clr = list("vegan", quote(prcomp(decostand(x, "clr")))),
  hellinger = list("vegan", quote(prcomp(decostand(x, "hellinger")))),
  polychoric = list("psych", quote(eigen(polychoric(x, correct = 0, global = FALSE, progress = FALSE)$rho))),
  oblimin = list("GPArotation", quote({
    fit <- prcomp(x, scale. = TRUE, rank. = 3)
    oblimin(fit$rotation %*% diag(fit$sdev[1:3]), normalize = TRUE)
  })),
  permanova = list("vegan", quote(adonis2(scale(x) ~ Site, data, method = "euclidean", permutations = 999))),
  bootstrap = list("boot", quote(boot(x, eigenvalues_and_loadings, 1000))),
  prediction = list("pls", quote(pcr(data$y ~ x, ncomp = 10, scale = TRUE, validation = if (nrow(x) > 60) "CV" else "LOO"))),
  figures = list("factoextra", quote(save_figures(prcomp(x, scale. = TRUE))))
)
seconds_for <- function(name, file) {
  data <- read.csv(file)
  x <- as.matrix(data[grep("^x", names(data))])
  suppressMessages(library(peers[[name]][[1]], character.only = TRUE))
  runs <- 0
  start <- proc.time()
  repeat {
    suppressWarnings(suppressMessages(eval(peers[[name]][[2]])))
    runs <- runs + 1
    used <- proc.time() - start
    if (used[["elapsed"]] > 0.2) break
  }
  c(used[["elapsed"]], sum(used[-3])) / runs
}
input <- file("stdin", "r")
while (length(line <- readLines(input, 1))) {
  request <- strsplit(line, "\t")[[1]]
  # A failure gives an empty line, and whatever a package prints is kept out of the answer.
  invisible(capture.output(seconds <- try(seconds_for(request[1], request[2]))))
  cat(if (is.numeric(seconds)) seconds, "\n")
  flush(stdout())
}
