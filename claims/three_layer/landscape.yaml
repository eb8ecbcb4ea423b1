paper: Three-layer learning
claims:
  - id: landscape.kac-rice
    title: Kac–Rice counts critical points
    status: imported
    source: Three BBP controls, and four different Hessian laws
    statement: |
      For a smooth random function $f$ and a function $F$ of its Hessian $H$,
      $$\mathbb{E} \sum_{\nabla f(x) = 0} F(H(x)) =
      \int p_{\nabla f(x)}(0)\; \mathbb{E}\left[ F(H)\, |\det H| \mid \nabla f(x) = 0 \right] dx.$$
      So $F = 1$ counts the critical points, and the Hessian's law at one of them is weighted by $|\det H|$.
    scope: >
      Gaussian fields on spheres, where every critical point can be found: covariance q³ on the circle, and
      q² + q/4 in up to 20 dimensions. The cited work treats empirical risks, which are not Gaussian; the
      claim on BBP and trivialisation uses that form.
    cites: [maillard-ben-arous-biroli]
    see: [open.kac-rice]
    check:
      - checks.three_layer.landscape.sphere:counts
      - checks.three_layer.landscape.sphere:conditioned_hessian

  - id: landscape.trivialization
    title: Complexity vanishes past a threshold
    status: imported
    source: Three BBP controls, and four different Hessian laws
    statement: |
      The expected number of critical points of a random landscape can stop growing exponentially at a finite
      signal strength. For the Gaussian field of covariance $q^3 + h^2 q$ on the sphere, it grows exponentially
      with the dimension if $h^2 < 3$, and tends to two if $h^2 > 3$.
    scope: >
      The mechanism, in a Gaussian model: the cited theorem is about empirical risks, with the sample ratio in
      place of h². The exact count is evaluated at 300 and 600 dimensions, and minima are sought by descent at 24.
    uses: [landscape.kac-rice]
    cites: [montanari-saeed-trivialization]
    check: checks.three_layer.landscape.sphere:trivialization

  - id: landscape.bbp-first
    title: A BBP instability can come before trivialisation
    status: imported
    source: Three BBP controls, and four different Hessian laws
    statement: |
      In phase retrieval with $n = \alpha d$ samples, there is a range of $\alpha$ in which the annealed
      complexity of the minima orthogonal to the teacher is still positive, and yet the Hessian at a typical one
      has a negative outlier whose eigenvector overlaps the teacher.
    note: >
      The order of events depends on what is counted as a minimum. Here it is a critical point whose Hessian has a
      nonnegative bulk and a nonnegative diagonal entry along the teacher. Typical ones turn unstable at α ≈ 3.8,
      and their complexity vanishes at α ≈ 7.5. If the whole Hessian must be nonnegative, it vanishes at α ≈ 4.8.
      If only the bulk must, it never falls below zero, as the risk always has a minimum among such directions.
    scope: >
      The loss (y² − y*²)²/(0.01 + y*²) on the sphere, at zero overlap. The variational formula and its
      definition of a minimum are the ledger's reconstruction, not compared with the cited text. It is solved
      numerically, by a local search in two of its variables; it is rebuilt from its factors with the
      block-Wishart solvers, and gives zero for a quadratic and for a convex risk. Descent at α = 6 finds
      several minima. At d = 400 their risk, negative outlier and overlap agree with the formula, with 10% allowed
      beyond sampling error; at d = 100 the outlier is still a quarter or more too deep. No exponential count is measured directly, and the
      quenched complexity is not computed.
    uses: [landscape.kac-rice]
    cites: [maillard-bonnaire-biroli]
    see: [landscape.trivialization, wishart.edges, bbp.schur-identity]
    check:
      - checks.three_layer.landscape.bbp_first:thresholds
      - checks.three_layer.landscape.bbp_first:kac_rice_factors
      - checks.three_layer.landscape.bbp_first:ingredients
      - checks.three_layer.landscape.bbp_first:known_counts
      - checks.three_layer.landscape.bbp_first:found_minima

  - id: landscape.replica
    title: The replica saddle is static
    status: imported
    source: Muon is an AMP-like spectral channel
    statement: |
      The replica saddle gives the errors at equilibrium, and not the way there: two step schedules that both end
      at the saddle can have different errors at earlier times.
    note: The paper names the replica method and cites no work for it. The citation is its frozen-feature benchmark.
    scope: >
      Ridge regression, which is convex, so that replica symmetry holds and there is no metastability. The saddle
      is compared with minimisers at d = 200, and to nine digits with the end of the mean-field dynamics.
    uses: [dmft.frozen-features]
    cites: [kramp-lindner-helias]
    check: checks.three_layer.dynamics.frozen_features:replica

  - id: landscape.metastability
    title: The replica potential locates metastable states
    status: imported
    source: Muon is an AMP-like spectral channel, but the tested optimizer is not AMP
    statement: |
      A local minimum of the replica potential that is not its global one marks a metastable state. An algorithm
      that starts with no knowledge of the signal stops there, although it stays in the global minimum if it starts
      at the signal.
    note: >
      The paper cites no work for this. The citation is its Low-RAMP reference, which draws the same picture for
      low-rank estimation.
    scope: >
      One model: Bayes AMP for sparse regression with 1,000 unknowns, of which 30% are Gaussian and the rest zero,
      at noise variance $10^{-8}$. The potential has two minima at 0.4 measurements an unknown and one at 0.7. Median
      errors must lie within 30% of them, and they are a millionfold apart. It says nothing of Muon or of a
      three-layer network.
    uses: [amp.state-evolution]
    cites: [lesieur-krzakala-zdeborova]
    see: [landscape.replica]
    check: checks.three_layer.landscape.metastability:traps

  - id: landscape.four-laws
    title: Four Hessians, four laws
    status: empirical
    added: true
    source: Three BBP controls, and four different Hessian laws
    statement: |
      At matched overlap with the teacher, these have four different laws: the population Hessian, the Hessian on
      fresh data at a trained point, the Hessian there on the training data, and the Hessian at a critical point.
    note: The paper keeps the four laws apart, and measures no difference between them.
    scope: >
      Phase retrieval on the circle with six samples, after ten gradient steps of size 0.05, at overlaps between
      0.4 and 0.6. Each pair must be over 0.12 apart in Kolmogorov–Smirnov distance. This shows that the laws can
      differ, and not by how much they do for the three-layer network in high dimension.
    see: [wishart.fresh-identity, closure.same-data]
    check:
      - checks.three_layer.landscape.four_laws:differ
      - checks.three_layer.landscape.four_laws:definitions
