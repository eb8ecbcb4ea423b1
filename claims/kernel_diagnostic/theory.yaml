paper: Kernel diagnostic
hypotheses:
  - id: open.kernel-evolution
    title: The kernels' evolution can be modelled
    source: Interpretation
    statement: |
      The kernels $K_t^{\mathrm{BP}}$ and $K_t^{\mathrm{FA}}$ can be predicted without training the network,
      including what $K_t^{\mathrm{FA}}$ gains as the weights align with the feedback.
    scope: >
      The diagnostic tries the simplest model, a straight line through K(0) and K(1), on FA runs at the
      paper's size. It would count against the hypothesis if that did no better than K(0) on a smooth network.
      With ReLU it is not reliably better. Fifty steps barely turn the weights towards the feedback, so these
      runs say little about a gain through alignment.
    see: [kernel.alignment-gain]
    check:
      - checks.kernel_diagnostic.evolution:extrapolation
      - checks.kernel_diagnostic.evolution:measurements

claims:
  - id: kernel.bp-gram
    title: Backpropagation's kernel is a Gram matrix
    status: proved
    source: Setup
    statement: |
      Let $J$ be the Jacobian of all outputs, on all $N$ samples, in the parameters. Backpropagation (BP) turns a
      residual $r$ into the direction $J^\top r$, which moves the outputs at the rate $K^{\mathrm{BP}} r$. This
      kernel is $K^{\mathrm{BP}} = JJ^\top$, so it is symmetric and positive semidefinite.
    scope: Ten random tanh networks 3→5→4→2 on six samples, against a Jacobian from complex steps.
    check: checks.kernel_diagnostic.theory:bp_gram

  - id: kernel.fa-cross
    title: Feedback alignment's kernel is a cross product
    status: proved
    source: Setup
    statement: |
      Feedback alignment (FA) sends errors back through fixed matrices in place of the upper weights, which turns
      the direction $J^\top r$ into $\tilde J^\top r$. Its kernel is $K^{\mathrm{FA}} = J \tilde J^\top$, and this
      is $K^{\mathrm{BP}}$ when the feedback equals the forward weights.
    scope: Ten random tanh networks 3→5→4→2 on six samples. In general this kernel is not symmetric.
    uses: [kernel.bp-gram]
    check: checks.kernel_diagnostic.theory:fa_cross

  - id: kernel.residual-recursion
    title: The residual recursion
    status: proved
    source: Setup
    statement: |
      For a network that is $C^2$ in its parameters and the loss $\|r\|^2/(2N)$, a full-batch step of BP or FA
      with learning rate $\eta$ takes the residual $r$ to
      $$\left(I - \frac{\eta}{N} K\right) r + O(\eta^2).$$
    amended: >
      The paper trains by SGD, and names no loss and no activation. Its recursion needs full batches, this
      normalisation and two derivatives. With $f(x) = \theta x$ on the inputs 1 and 2 and $r = (1, 2)$, a step on
      the first sample alone moves $r$ by $-\eta\,(1, 2)$, where the recursion gives $-\tfrac52 \eta\,(1, 2)$.
    scope: >
      Exact for the second-order jet of any network with two residuals and two parameters; measured on
      small tanh networks. ReLU is not twice differentiable, and is not covered.
    uses: [kernel.bp-gram, kernel.fa-cross]
    check:
      - checks.kernel_diagnostic.theory:recursion_series
      - checks.kernel_diagnostic.theory:recursion_remainder
    crosscheck: checks.kernel_diagnostic.amendments:minibatch

  - id: kernel.error-ratio
    title: The two errors have ratio 2T − 1
    status: proved
    added: true
    statement: |
      Train a network that is $C^3$ in its parameters for $T \ge 1$ full-batch steps of BP on $\|r\|^2/(2N)$. Let
      $r$ be the initial residual and $\Delta$ the first step, and put $q = r^\top D^2 f[\Delta, \Delta]/N$. Up to
      $O(\eta^3)$, the predicted less the measured loss is $-Tq/2$ with $K(t)$ and $-(2T-1)\,Tq/2$ with $K(0)$.
      Unless $q = 0$, their ratio tends to $2T - 1$ as $\eta \to 0$.
    note: >
      At T = 50 this is 99, and the paper's BP table has 107. So the hundredfold gain follows from the
      horizon, and is no peculiarity of the instance.
    scope: >
      Exact at seven horizons from 1 to 50, for the second-order jet of any network with two residuals and
      two parameters; measured on tanh networks of the paper's size. It is not claimed for FA or for ReLU.
    uses: [kernel.residual-recursion]
    see: [kernel.bp-table, kernel.drift-dominates]
    check:
      - checks.kernel_diagnostic.theory:ratio_series
      - checks.kernel_diagnostic.theory:ratio_measured

  - id: kernel.finite-time-theory
    title: A finite-time theory from K(t)
    status: conditional
    source: Interpretation
    statement: |
      Given the kernels $K_t$, the product $\prod_{t<T} (I - \eta K_t / N)\, r_0$ predicts the loss at a finite
      time $\eta T$, with an error that vanishes as $\eta \to 0$. The error with $K_0$ alone does not vanish.
    scope: >
      A small tanh network, with kernels measured along its own training. That makes the product a
      diagnostic: it becomes a prediction only with a model of the kernels.
    uses: [kernel.residual-recursion]
    assumes: [open.kernel-evolution]
    check: checks.kernel_diagnostic.theory:finite_time
