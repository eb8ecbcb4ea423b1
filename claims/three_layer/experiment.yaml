paper: Three-layer learning
claims:
  - id: muon.not-amp
    title: The tested optimiser is not AMP
    status: proved
    source: Muon is an AMP-like spectral channel, but the tested optimizer is not AMP
    statement: |
      The candidate long-memory update of a block $B$ with gradient $G$ is
      $$B^{t+1} = B^t - \eta\, \Phi_a(G - M), \qquad M = \sum_{s<t} \Omega_B(t, s)\, \Delta B^s.$$
      The tested update $B^t - \eta\, \Phi_a(G)$ is the case $\Omega_B = 0$. If $\eta \neq 0$, and $G$ and $G - M$
      have full row rank, the two take the same step only if every row of $M$ lies in the row space of $G$.
    amended: >
      The paper says this of its code, which was not published. The claim is about the update as the paper describes
      it. A memory term need not change the step: $\Phi_a$ ignores scale, so $M = G/2$ changes nothing.
    scope: >
      Twenty steps of the ledger's own reconstruction of the experiment, at a = 0 and 1/3, against one
      geometric kernel Ω. The author's code was not available.
    uses: [muon.power-map]
    check: checks.three_layer.experiment.update:not_amp

  - id: run.censoring
    title: Unreached events are censored
    status: proved
    added: true
    source: What is in the public research package
    statement: |
      Let $n$ independent runs be watched to the same step $T$, and let $c_i$ be their clocks, which may exceed $T$.
      Up to $T$, the Kaplan–Meier estimate of $P(c > t)$ is the share of the $c_i$ above $t$. So its median is the
      $\lceil n/2 \rceil$-th least clock, if that was seen, and its area is the mean of $\min(c_i, T)$. The interval
      from the $j$-th least to the $j$-th greatest clock covers the true median with probability at least
      $1 - 2^{1-n} \sum_{i<j} \binom{n}{i}$.
    note: >
      The paper mentions a test of censored statistics, and defines none. These are the ones that the ledger uses.
    scope: >
      The clock is checked on 1,024 series, the coverage of the 95% interval exactly for 3 to 41 runs, and the
      estimates against SciPy.
    check:
      - checks.three_layer.experiment.censoring:clocks
      - checks.three_layer.experiment.censoring:coverage
      - checks.three_layer.experiment.censoring:against_scipy

  - id: run.gd-clocks
    title: The sector clocks of gradient descent
    status: empirical
    source: Row A
    statement: |
      On the paper's instance, gradient descent (GD) first halves the degree-2 error at step 120 and the degree-3
      error at step 260. It has not halved the degree-4 error by step 1,200.
    reported: {degree2: 120, degree3: 260, degree4: '>1200'}
    scope: >
      The paper claims this of one instance. Twenty replays under a reconstructed protocol show how typical it
      is, and cannot refute it. Given the instance, as claims/three_layer/instance.npz, the check decides.
    uses: [hermite.risk-sum, run.censoring]
    check: checks.three_layer.experiment.instance:gd_clocks
    expect: inconclusive
    because: The instance behind these numbers, and its learning rates, were not published.

  - id: run.muon-clocks
    title: The sector clocks of polar Muon
    status: empirical
    source: Row A
    statement: |
      On the same instance, polar Muon first halves the errors of degrees 2, 3 and 4 at steps 80, 120 and 140.
    reported: {degree2: 80, degree3: 120, degree4: 140}
    scope: >
      One instance, and no ranking of the optimisers. In the replays, which one is earlier depends on the
      learning rates.
    uses: [hermite.risk-sum, muon.power-map, run.censoring]
    see: [run.gd-clocks, run.no-dominance]
    check: checks.three_layer.experiment.instance:muon_clocks
    expect: inconclusive
    because: The instance behind these numbers, and its learning rates, were not published.

  - id: run.no-dominance
    title: Neither optimiser dominates in terminal risk
    status: empirical
    source: Row A
    statement: |
      Over twenty instances, each trained by both GD and polar Muon, neither optimiser ends with a significantly
      lower population risk.
    scope: >
      This is a failure to reject, by a signed-rank test at level 0.001 on 1,024 samples. It does not show that
      the risks are equal: the table gives the interval. It needs both learning rates tuned, here 0.08 for GD
      and 0.001 for Muon, which were fixed beforehand on other instances.
    uses: [hermite.risk-sum, muon.power-map]
    check:
      - checks.three_layer.experiment.findings:no_dominance
      - checks.three_layer.experiment.censoring:signed_ranks
      - checks.three_layer.experiment.measurements:protocol

  - id: run.ratios
    title: No certificate ratio reaches one
    status: empirical
    source: Row B
    statement: |
      On the paper's instance, $\lambda_{\min}^+(S_r)/\rho_r < 1$ at every checkpoint, for $r = 2, 3, 4$ and both
      optimisers. For each, the largest ratio is at degree 2 and is about 0.28.
    reported: {gd_degree2: 0.28, muon_degree2: 0.28}
    scope: >
      One instance. In the replays the degree-2 ratio often passes one. The ratio also depends on how the
      network is scaled, and not on its function alone.
    uses: [hermite.schur-psd]
    see: [hermite.certificate-gauge, run.gd-clocks]
    check: checks.three_layer.experiment.instance:ratios
    expect: inconclusive
    because: The instance behind these numbers, and its learning rates, were not published.

  - id: run.learning-uncertified
    title: Sectors are learned without a certificate
    status: empirical
    source: Row B
    statement: |
      Sector errors are halved while the curvature certificate says nothing. For each optimiser and degree, in
      most runs that halve the error, the ratio is below one at every checkpoint up to the first after the crossing.
    scope: Twenty instances, with the ratio taken every 50 steps. The certificate does not explain the crossings.
    uses: [hermite.certificate, run.censoring]
    see: [hermite.certificate-not-necessary, run.ratios]
    check:
      - checks.three_layer.experiment.findings:learning_uncertified
      - checks.three_layer.experiment.measurements:records
      - checks.three_layer.experiment.measurements:tables

  - id: run.certificate-slack
    title: A loose bound, forcing, or both
    status: empirical
    source: Row B
    statement: |
      For each optimiser and degree, at more than half of the checkpoints where the certificate is inconclusive, one
      of two things holds. The least projected curvature exceeds its bound $\lambda_{\min}^+(S_r) - \rho_r$ by at least
      $\rho_r/2$; or the other sectors drive this sector's error at least half as fast as it drives itself.
    note: The paper offers these only as candidates. The thresholds of one half are the ledger's.
    scope: >
      Twenty instances. It shows that the effects are present, and not that they cause the learning. The rates
      are those of population gradient flow at the checkpoint, also for Muon.
    uses: [hermite.certificate]
    see: [run.learning-uncertified]
    check: checks.three_layer.experiment.findings:certificate_slack

  - id: run.gd-modes
    title: GD loses its marked modes
    status: empirical
    source: Row C
    statement: |
      On the paper's instance the fresh Hessian starts with four marked modes, which lie outside the bulk and lean
      on the teacher's coordinates. Under GD none is left after step 850.
    reported: {initial: 4, most_after_850: 0}
    scope: >
      One instance and one probe, with thresholds that the paper does not give. Replays but the first are
      measured at steps 0, 100, 500, 900 and 1,200 only, which can only overstate their agreement.
    uses: [wishart.link-hessian]
    see: [run.gd-clocks, run.separation]
    check: checks.three_layer.experiment.instance:gd_modes
    expect: inconclusive
    because: The instance behind these numbers, its probe and its thresholds were not published.

  - id: run.muon-modes
    title: Muon keeps two marked modes
    status: empirical
    source: Row C
    statement: |
      On the same instance, polar Muon has exactly two marked modes at every checkpoint from step 100 on.
    reported: {fewest_from_100: 2, most_from_100: 2}
    scope: One instance and one probe. The replays are measured as for run.gd-modes.
    uses: [wishart.link-hessian, muon.power-map]
    see: [run.gd-modes, run.separation]
    check: checks.three_layer.experiment.instance:muon_modes
    expect: inconclusive
    because: The instance behind these numbers, its probe and its thresholds were not published.

  - id: run.separation
    title: Teacher-aligned modes stay outside the bulk
    status: empirical
    source: Row C
    statement: |
      Under polar Muon, in at least a quarter of instances, the fresh Hessian has a teacher-aligned mode outside
      its finite-size bulk at each of steps 0, 100, 500, 900 and 1,200.
    note: The paper shows one instance. The quarter is the ledger's reading, and the table gives GD as well.
    scope: >
      Twenty instances at d = 48. A mode can be lost between those steps. It is no BBP theorem: there is no
      limiting edge, no single branch is followed, and the probe is not the training sample.
    uses: [wishart.link-hessian, muon.power-map]
    see: [run.muon-modes]
    check:
      - checks.three_layer.experiment.findings:separation
      - checks.three_layer.experiment.measurements:spectra
