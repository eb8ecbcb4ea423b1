paper: Three-layer learning
claims:
  - id: dmft.frozen-features
    title: Frozen features have a closed DMFT
    status: imported
    source: The physical closure
    statement: |
      Run gradient descent on ridge regression with $n = \alpha d$ fixed samples of frozen Gaussian features.
      As $d$ grows, the two-time correlations $C_u$ of the weight errors and $C_r$ of the residuals are
      deterministic. With two response kernels they solve a closed, causal system, which sees the features only
      through the spectrum of their covariance.
    scope: >
      The ledger's own discrete-time form of the theory, without thermal noise. For isotropic features it is
      compared with Marchenko–Pastur integrals to ten digits. For three distinct variances it is compared with
      runs of 20 steps at d = 400 and α = 2, with 1% allowed for the finite size. Nothing here covers features
      that move.
    cites: [kramp-lindner-helias]
    see: [open.dmft]
    check:
      - checks.three_layer.dynamics.frozen_features:closure
      - checks.three_layer.dynamics.frozen_features:isotropic

  - id: dmft.msrjd
    title: The disorder average is a single-site process
    status: imported
    source: Muon is an AMP-like spectral channel
    statement: |
      Averaged over the training set, the error $u$ of a weight whose feature has variance $\lambda$ follows a
      scalar process with memory $R_r$ and Gaussian noise $\zeta$ of covariance $C_r$:
      $$u_{t+1} = u_t - \eta_t \left[ \mu (u_t + w^*) + \lambda \sum_{s \le t} R_r(t, s)\, u_s
      + \sqrt{\lambda/\alpha}\, \zeta_t \right].$$
    note: The paper names the MSRJD formalism and cites no work for it. The citation is its frozen-feature benchmark.
    scope: >
      Frozen-feature regression with ridge μ, at d = 400. Eight statistics of the weights of largest variance are
      compared with draws of the process, and the process gives back its own kernel to nine digits.
      The path integral is not derived, and the three-layer saddle is not covered.
    uses: [dmft.frozen-features]
    cites: [kramp-lindner-helias]
    check: checks.three_layer.dynamics.frozen_features:single_site

  - id: dmft.cavity
    title: Data reuse is a retarded self-interaction
    status: imported
    source: Muon is an AMP-like spectral channel
    statement: |
      Let $r_t$ be one sample's residual, and $\tilde r_t$ its residual in a run that leaves it out. As $d$ grows,
      $$r_t = \tilde r_t - \sum_{s < t} \Gamma(t, s)\, r_s,$$
      where $\Gamma$ is deterministic: the response of the weights, divided by $\alpha$.
    note: The paper names the cavity method and cites no work for it. The citation is its frozen-feature benchmark.
    scope: >
      Frozen-feature regression, over 20 steps. The median relative error of the correction must be under 12%
      at d = 384, and larger at d = 24. The estimate that the three-layer Hessian needs is not covered.
    uses: [dmft.frozen-features]
    cites: [kramp-lindner-helias]
    see: [open.leave-one-out]
    check: checks.three_layer.dynamics.frozen_features:cavity

  - id: dmft.phase-benchmark
    title: Fast escape, slow convergence
    status: imported
    source: The physical closure
    statement: |
      Take the population gradient flow of phase retrieval, with input variances $\lambda_i \propto i^{-a}$ that
      sum to one and a teacher of all ones. From a small start the overlap grows as $e^{\rho t}$, where
      $8 \sum \lambda_i^2 / (\rho - 4\lambda_i) = 1$. Late on, the variance-weighted squared error approaches
      $\sum \lambda_i e^{-16 \lambda_i t}$, which falls only as a power of $t$.
    scope: >
      The mechanism, not the cited theorems: a = 2 and d = 500, up to t = 256. The rate is checked to five
      digits, and the late error to 4% with a shrinking gap. At any finite d the decay is exponential in the end.
    cites: [braun-loureiro-minh-imaizumi]
    check:
      - checks.three_layer.dynamics.phase_retrieval:escape_and_tail
      - checks.three_layer.dynamics.phase_retrieval:gradient_flow

  - id: depth.feature-recovery
    title: First the inner feature, then its link
    status: imported
    source: The physical closure
    statement: |
      Let $y = g(p)$, with $p = x^\top A x / \sqrt{2}$ and a link $g$ that has a linear term. Of the order of
      $d^2$ samples recover $A$. A fit in one dimension then recovers $g$, and the two stages together predict
      $y$ better than any quadratic in $x$ can.
    scope: >
      The mechanism, not the cited theorems: a moment estimate and a least-squares fit stand in for the layers of a
      trained network. The link is p + (p² − 1)/2 and d = 16, so the exponent of d is not measured. A link
      with no linear term is the control.
    cites: [dandi-pesce-zdeborova-krzakala, nichani-damian-lee, wang-nichani-lee]
    see: [depth.cascade]
    check:
      - checks.three_layer.dynamics.depth:recovery
      - checks.three_layer.dynamics.depth:stages
