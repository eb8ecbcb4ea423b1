paper: Kernel diagnostic
claims:
  - id: kernel.tables-consistent
    title: The three tables agree
    status: empirical
    added: true
    source: Result
    statement: |
      Read the gap as the FA loss less the BP loss. Then, for both predictors, the printed mean gap error is the
      mean FA error less the mean BP error, and the printed absolute errors obey every triangle inequality.
    reported:
      frozen_gap_mean: 0.027683
      frozen_gap_mae: 0.027683
      frozen_gap_max_abs: 0.037170
      frozen_bp_mean: -0.025404
      frozen_bp_mae: 0.025404
      frozen_fa_mean: 0.002279
      frozen_fa_mae: 0.004991
      varying_gap_mean: 0.000273
      varying_gap_mae: 0.000273
      varying_gap_max_abs: 0.000390
      varying_bp_mean: -0.000237
      varying_bp_mae: 0.000237
      varying_fa_mean: 0.000036
      varying_fa_mae: 0.000060
    scope: Arithmetic on the printed numbers. It does not show that any run produced them.
    see: [kernel.gap-table, kernel.bp-table, kernel.fa-table]
    check: checks.kernel_diagnostic.tables:consistent

  - id: kernel.gap-table
    title: The gap errors
    status: empirical
    source: Result, gap prediction
    statement: |
      Over eight FA runs, the gap between the FA and BP losses at $T = 50$ is mispredicted by 0.027683 on average
      with the frozen kernel $K(0)$, and by 0.000273 with the varying kernel $K(t)$.
    reported:
      frozen_mean: 0.027683
      frozen_mae: 0.027683
      frozen_max_abs: 0.037170
      varying_mean: 0.000273
      varying_mae: 0.000273
      varying_max_abs: 0.000390
    scope: >
      Twenty campaigns at the paper's size (16→64→64→4, N = 128, η = 0.001, 2 × 4 seeds): five each of ReLU and
      tanh, with weights of variance 1/fan-in and 2/fan-in. Nothing is fitted to the table.
    check: checks.kernel_diagnostic.tables:gap_table
    expect: inconclusive
    because: The paper gives no activation, initial scale or seeds, and the errors' size depends on all three.

  - id: kernel.bp-table
    title: The BP loss errors
    status: empirical
    source: Result, BP loss prediction
    statement: |
      At $T = 50$ both predictors put the BP loss too low: $K(0)$ by 0.025404 and $K(t)$ by 0.000237.
    reported: {frozen_mean: -0.025404, frozen_mae: 0.025404, varying_mean: -0.000237, varying_mae: 0.000237}
    scope: The twenty campaigns of kernel.gap-table.
    see: [kernel.gap-table]
    check: checks.kernel_diagnostic.tables:bp_table
    expect: inconclusive
    because: The paper gives no activation, initial scale or seeds, and the errors' size depends on all three.

  - id: kernel.fa-table
    title: The FA loss errors
    status: empirical
    source: Result, FA loss prediction
    statement: |
      At $T = 50$ the mean absolute error in the FA loss is 0.004991 with $K(0)$ and 0.000060 with $K(t)$.
    reported: {frozen_mean: 0.002279, frozen_mae: 0.004991, varying_mean: 0.000036, varying_mae: 0.000060}
    scope: The twenty campaigns of kernel.gap-table.
    see: [kernel.gap-table]
    check: checks.kernel_diagnostic.tables:fa_table
    expect: inconclusive
    because: The paper gives no activation, initial scale or seeds, and the errors' size depends on all three.

  - id: kernel.drift-dominates
    title: Kernel drift explains the gap error
    status: empirical
    source: Interpretation
    statement: |
      With no fitted scale or offset, replacing $K(0)$ by the measured $K(t)$ removes at least 98% of the mean
      absolute gap error at $T = 50$. With tanh, the error typically falls by a factor within 10% of $2T - 1 = 99$.
    note: The paper says that almost all of it goes. The figures are the ledger's reading; its own factor is 101.
    scope: Each of the twenty campaigns of kernel.gap-table, at this learning rate and horizon only.
    uses: [kernel.residual-recursion]
    see: [kernel.gap-table, kernel.error-ratio]
    check:
      - checks.kernel_diagnostic.tables:drift_dominates
      - checks.kernel_diagnostic.tables:bookkeeping

  - id: kernel.taylor-residual
    title: The Taylor remainder is small
    status: empirical
    source: Interpretation
    statement: |
      The $K(t)$ product omits only each step's Taylor remainder. Carried forward to $T = 50$, these remainders
      move the BP loss, and the FA loss, by less than 5% of the gap error of $K(0)$.
    amended: >
      The paper gives an absolute size, roughly $10^{-4}$ to $10^{-3}$. That belongs to its instance: over four
      choices of activation and initial scale the BP error varies more than tenfold, and leaves that range. The
      claim is relative instead.
    scope: Each of the twenty campaigns of kernel.gap-table, as means over its runs.
    uses: [kernel.residual-recursion]
    see: [kernel.gap-table, kernel.bp-table, kernel.fa-table]
    check: checks.kernel_diagnostic.tables:taylor_residual
    crosscheck:
      - checks.kernel_diagnostic.tables:absolute_errors
      - checks.kernel_diagnostic.tables:bookkeeping

  - id: kernel.bp-share
    title: The frozen kernel errs mostly on BP
    status: empirical
    added: true
    source: Result
    statement: |
      In the paper's own tables, 92% of the mean gap error of $K(0)$ is its error on the BP loss, and 8% its error on
      the FA loss.
    reported: {gap: 0.027683, bp: -0.025404, fa: 0.002279}
    note: >
      The paper singles out the evolution of FA's kernel as the next thing to model. At this horizon BP's matters more.
    scope: Arithmetic on the printed means. FA's errors differ in sign between runs, and partly cancel in theirs.
    uses: [kernel.tables-consistent]
    see: [kernel.alignment-gain]
    check: checks.kernel_diagnostic.tables:bp_share

  - id: kernel.alignment-gain
    title: FA gains through alignment, beyond the paper's horizon
    status: empirical
    source: Interpretation
    statement: |
      Call the hidden share the rate at which FA's layers below the last lower the loss, over the rate that BP would
      get from them. In 150 steps at $\eta = 0.05$, the cosine between the last weight and its feedback rises by
      more than 0.25 on average, and the hidden share by more than 0.1. In the paper's 50 steps at $\eta = 0.001$,
      both move by less than 0.02.
    amended: >
      The paper speaks of an improvement of FA's kernel that alignment drives, and gives it no horizon and no
      measure. In the replays of its own setting there is next to none. It takes far longer training to appear.
    scope: >
      Eight FA runs at each rate, on the paper's architecture with tanh and weights of variance 1/fan-in. The two
      quantities rise together; nothing here separates alignment from other changes in the network.
    uses: [kernel.fa-cross]
    see: [kernel.bp-share, open.kernel-evolution]
    check: checks.kernel_diagnostic.alignment:gain
    crosscheck: checks.kernel_diagnostic.evolution:measurements
