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
      Proved at every size and for every real a. The first formula writes the step along any X of full row rank as an
      invertible matrix times X. The second takes two such matrices, for X = G and X = G − M, and writes the rows of M as
      combinations of those of G. The crosschecks take twenty steps of the ledger's own reconstruction of the experiment,
      at a = 0 and 1/3, which a restart halfway leaves unchanged, and sample the library's row spaces on 3×6 matrices.
      The author's code was not available.
    uses: [muon.power-map]
    check:
      - for: {m: size, n: size, a: real, X: 'matrix(m, n)'}
        let:
          power: (X @ X.T)**((a - 1)/2)
          Psi: power @ X
          C: sqrt(m*n)/norm(Psi)*power
        given: det(X @ X.T) != 0
        formula:
          - dot(Psi, Psi) == trace((X @ X.T)**a) > 0
          - sqrt(m*n)*Psi/norm(Psi) == C @ X
          - C @ (norm(Psi)/sqrt(m*n)*(X @ X.T)**((1 - a)/2)) == eye(m)
      - for:
          m: size
          n: size
          eta: real
          B: matrix(m, n)
          G: matrix(m, n)
          M: matrix(m, n)
          C_tested: invertible(m)
          C_memory: invertible(m)
        given:
          - eta != 0
          - B - eta*C_memory @ (G - M) == B - eta*C_tested @ G
        formula: M == (eye(m) - inv(C_memory) @ C_tested) @ G
    crosscheck:
      - checks.three_layer.experiment.update:not_amp
      - checks.three_layer.experiment.update:row_spaces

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
    crosscheck: checks.three_layer.experiment.arms:as_defined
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
    crosscheck: checks.three_layer.experiment.arms:as_defined
    expect: inconclusive
    because: The instance behind these numbers, and its learning rates, were not published.

  - id: run.no-dominance
    title: Neither optimiser dominates in terminal risk
    status: empirical
    source: Row A
    statement: |
      With both learning rates tuned, neither GD nor polar Muon ends with a population risk three times lower than
      the other's. Over 100 instances with 1,024 samples, the 95% interval for the typical ratio of their risks
      lies between 1/3 and 3.
    amended: >
      The paper reports that twenty pairs show no dominance, and names no ratio and no tuning. A ratio's logarithm
      has a standard deviation near 1.8 here, so an interval from twenty pairs spans a factor of about five, and
      often cannot exclude a threefold advantage. Tuning is needed: against GD at a quarter of its rate, Muon does
      have such an advantage.
    scope: >
      The typical ratio is the Hodges–Lehmann estimate, with the signed-rank interval. The rates, 0.08 for GD and
      0.001 for Muon, were fixed beforehand on other instances. An advantage smaller than threefold is not
      excluded, and on a single instance either optimiser can be far ahead.
    uses: [hermite.risk-sum, muon.power-map]
    see: [run.sample-size]
    check: checks.three_layer.experiment.terminal:no_dominance
    crosscheck:
      - checks.three_layer.experiment.arms:as_defined
      - checks.three_layer.experiment.terminal:further_pairs
      - checks.three_layer.experiment.censoring:signed_ranks
      - checks.three_layer.experiment.measurements:protocol

  - id: run.sample-size
    title: More samples lower the terminal risk
    status: empirical
    added: true
    source: What is in the public research package
    statement: |
      Under GD and under polar Muon, the terminal population risk is lower with 4,096 reused samples than with 256.
      Over forty instances, the 99.9% interval for the typical ratio of the two lies below one.
    note: The paper names a sample-size campaign, and gives neither its sizes nor its results. These are the ledger's.
    scope: >
      Nested samples of the same instances, at the learning rates of run.no-dominance, which were tuned at 1,024
      samples. The tables also give 1,024 samples, the two optimisers' ratio and the clocks, and none of those is tested.
    uses: [hermite.risk-sum, muon.power-map]
    check: checks.three_layer.experiment.terminal:sample_size
    crosscheck:
      - checks.three_layer.experiment.arms:as_defined
      - checks.three_layer.experiment.terminal:further_pairs
      - checks.three_layer.experiment.censoring:signed_ranks
      - checks.three_layer.experiment.measurements:tables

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
    crosscheck:
      - checks.three_layer.experiment.arms:as_defined
      - checks.three_layer.experiment.sectors:recorded
    expect: inconclusive
    because: The instance behind these numbers, and its learning rates, were not published.

  - id: run.learning-uncertified
    title: Sectors are learned without a certificate
    status: empirical
    source: Row B
    statement: |
      Sector errors are halved while the curvature certificate says nothing. For each optimiser and degree, in at
      least three quarters of the runs that halve the error, the ratio is below one wherever it is measured, up to
      and including the crossing.
    scope: >
      Twenty instances. The ratio is measured at each of the first 30 steps, in which GD nearly always halves
      degree 2, and then every 50. The degree-2 ratio often passes one later on.
    uses: [hermite.certificate, run.censoring]
    see: [hermite.certificate-not-necessary, run.ratios]
    check: checks.three_layer.experiment.findings:learning_uncertified
    crosscheck:
      - checks.three_layer.experiment.arms:as_defined
      - checks.three_layer.experiment.sectors:recorded
      - checks.three_layer.experiment.measurements:records
      - checks.three_layer.experiment.measurements:tables

  - id: run.certificate-slack
    title: A loose bound at degree 2, and forcing at degree 3
    status: empirical
    added: true
    source: Row B
    statement: |
      Take the checkpoints at which the certificate is inconclusive, under either optimiser. At degree 2 the
      projected curvature is in fact positive at more than half of them. At degree 3, at more than a third, the
      other sectors drive the sector's error at least half as fast as it drives itself.
    note: >
      The paper offers a loose bound and forcing only as candidates, and measures neither. The thresholds are the
      ledger's. At degree 4 a loose bound is not the reason: see run.negative-curvature.
    scope: >
      Twenty instances. It shows that the effects are present, and not that they cause the learning. The rates
      are those of population gradient flow at the checkpoint, also for Muon.
    uses: [hermite.certificate]
    see: [run.learning-uncertified, run.negative-curvature]
    check: checks.three_layer.experiment.findings:certificate_slack
    crosscheck:
      - checks.three_layer.experiment.arms:as_defined
      - checks.three_layer.experiment.sectors:recorded

  - id: run.negative-curvature
    title: At degree 4 there is no positive curvature to certify
    status: empirical
    added: true
    statement: |
      Under GD and under polar Muon, $Q_4^\top \nabla^2 \mathcal{R}\, Q_4$ has a negative eigenvalue at 99% of the
      checkpoints or more. No sharper bound on the residual curvature could certify degree 4 there.
    note: >
      The paper explains its inconclusive certificate by a conservative bound or by forcing. This is a third
      reason, which it does not list.
    scope: >
      Twenty instances of the reconstructed protocol, with a student of widths (6, 3) and a teacher of widths (4, 2),
      every 50 steps up to step 1,200. The degree-4 error usually halves all the same.
    uses: [hermite.certificate]
    see: [run.certificate-slack, run.learning-uncertified]
    check: checks.three_layer.experiment.findings:negative_curvature
    crosscheck:
      - checks.three_layer.experiment.arms:as_defined
      - checks.three_layer.experiment.sectors:recorded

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
    crosscheck: checks.three_layer.experiment.arms:as_defined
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
    crosscheck: checks.three_layer.experiment.arms:as_defined
    expect: inconclusive
    because: The instance behind these numbers, its probe and its thresholds were not published.

  - id: run.separation
    title: Muon keeps modes where GD loses them
    status: empirical
    source: Row C
    statement: |
      On the paper's instance, polar Muon keeps teacher-aligned modes outside the finite-size bulk where GD loses
      them. Muon's fewest marked modes from step 100 exceed GD's most after step 850 by two.
    reported: {muon_less_gd: 2}
    scope: >
      One instance and one probe. The replays are measured as for run.gd-modes. It is no BBP theorem: there is no
      limiting edge, no single branch is followed, and the probe is not the training sample.
    uses: [wishart.link-hessian, muon.power-map]
    see: [run.gd-modes, run.muon-modes, run.modes-alike]
    check: checks.three_layer.experiment.instance:separation
    crosscheck:
      - checks.three_layer.experiment.arms:as_defined
      - checks.three_layer.experiment.measurements:spectra
    expect: inconclusive
    because: The instance behind this contrast, its probe and its thresholds were not published.

  - id: run.modes-alike
    title: Both optimisers keep marked modes
    status: empirical
    added: true
    statement: |
      Under GD and under polar Muon alike, the mean number of marked modes falls in training, and at least a quarter
      of the instances have one at each of steps 0, 100, 500, 900 and 1,200. In at most a quarter does GD lose all
      its modes while Muon keeps some.
    note: So the contrast in the paper's figure is not typical of the reconstructed protocol.
    scope: Twenty instances at d = 48, each with one probe. A mode can be lost between those steps.
    uses: [wishart.link-hessian, muon.power-map]
    see: [run.separation]
    check: checks.three_layer.experiment.findings:modes_alike
    crosscheck:
      - checks.three_layer.experiment.arms:as_defined
      - checks.three_layer.experiment.measurements:spectra
      - checks.three_layer.experiment.measurements:records
