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

let:  # f gives all outputs on all samples.
  J: jacobian(f, theta)
claims:
  - id: kernel.bp-gram
    title: Backpropagation's kernel is a Gram matrix
    status: proved
    source: Setup
    statement: |
      Let $J$ be the Jacobian of all outputs, on all $N$ samples, in the parameters. Backpropagation (BP) turns a
      residual $r$ into the direction $J^\top r$, which moves the outputs at the rate $K^{\mathrm{BP}} r$. This
      kernel is $K^{\mathrm{BP}} = JJ^\top$, so it is symmetric and positive semidefinite.
    scope: >
      Proved for every smooth network, at every size. The library is checked on ten random tanh networks 3→5→4→2 on six
      samples, against a Jacobian from complex steps.
    check:
      for: {d: size, n: size, f: 'function(d, n)', theta: vector(d), r: vector(n)}
      formula:
        - Gradient(dot(r, f(theta)), theta) == J.T @ r
        - Differential(f(theta), theta, J.T @ r) == J @ J.T @ r
        - J @ J.T >> 0
    crosscheck: checks.kernel_diagnostic.theory:bp_gram

  - id: kernel.fa-cross
    title: Feedback alignment's kernel is a cross product
    status: proved
    source: Setup
    statement: |
      Feedback alignment (FA) sends errors back through fixed matrices in place of the upper weights, which turns
      the direction $J^\top r$ into $\tilde J^\top r$. Its kernel is $K^{\mathrm{FA}} = J \tilde J^\top$, and this
      is $K^{\mathrm{BP}}$ when the feedback equals the forward weights.
    scope: >
      Proved at every size. The first formula is for any J̃. The second is one step back through a layer, between any
      smooth maps below and above it: feedback equal to the weights gives the gradient, and so layer by layer J̃ = J.
      The library is checked on ten random tanh networks 3→5→4→2 on six samples. In general this kernel is not symmetric.
    uses: [kernel.bp-gram]
    check:
      - for: {d: size, n: size, f: 'function(d, n)', theta: vector(d), r: vector(n), J_tilde: 'matrix(n, d)'}
        formula: Differential(f(theta), theta, J_tilde.T @ r) == J @ J_tilde.T @ r
      - for:
          d: size
          k: size
          m: size
          n: size
          below: function(d, k)
          above: function(m, n)
          W: matrix(m, k)
          theta: vector(d)
          r: vector(n)
        let:
          J_tilde(B): jacobian(above, W @ below(theta)) @ B @ jacobian(below, theta)
        formula: J_tilde(W).T @ r == Gradient(dot(r, above(W @ below(theta))), theta)
    crosscheck: checks.kernel_diagnostic.theory:fa_cross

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
      Proved at every size for any J̃, which is J for BP. The formula asks for a smooth network, and its proof is
      Taylor's theorem, which uses only two derivatives. The remainder is measured on small tanh networks. ReLU is not
      twice differentiable, and is not covered.
    uses: [kernel.bp-gram, kernel.fa-cross]
    check:
      for: {d: size, n: size, N: size, f: 'function(d, n)', y: vector(n), theta: vector(d), J_tilde: 'matrix(n, d)'}
      let:
        r: f(theta) - y
        K: J @ J_tilde.T
      formula:
        - Gradient(norm(r)**2/(2*N), theta) == J.T @ r/N
        - f(theta - eta/N*J_tilde.T @ r) - y == (eye(n) - eta/N*K) @ r + O(eta**2, (eta, 0))
    crosscheck:
      - checks.kernel_diagnostic.theory:recursion_remainder
      - checks.kernel_diagnostic.amendments:minibatch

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
      Proved at every size and for every T, as an induction on expansions in η, which are exact at t = 0. The first five
      lines say that a step takes each expansion at t to the one at t + 1, and a smooth step keeps an error of O(η³) at
      that order. The last two compare the losses. The formula asks for a smooth network, of which only the Taylor
      polynomial enters. The ratio is measured on tanh networks of the paper's size. It is not claimed for FA or for ReLU.
    uses: [kernel.residual-recursion]
    see: [kernel.bp-table, kernel.drift-dominates]
    check:
      for:
        d: size
        n: size
        N: size
        f: function(d, n)
        y: vector(n)
        theta: vector(d)
        t: natural
        eta: real
      let:
        r: f(theta) - y
        K: J @ J.T
        Delta: -J.T @ r/N  # the first step is eta*Delta
        q: eta**2*dot(r, Differential(f(theta), theta, Delta, Delta))/N
        J_dot: Differential(J, theta, Delta)
        K_dot: J_dot @ J.T + J @ J_dot.T
        bend: -(J_dot.T @ r + J.T @ J @ Delta)/N
        # The expansions after t steps: the weights, and the residuals predicted with K(0) and with K(t)
        weights(t): theta + eta*t*Delta + eta**2*t*(t - 1)/2*bend
        frozen(t): r + eta*t*J @ Delta - eta**2*t*(t - 1)/2*K @ J @ Delta/N
        varying(t): frozen(t) - eta**2*t*(t - 1)/2*K_dot @ r/N
        J_t: jacobian(f, weights(t))
        r_t: f(weights(t)) - y
        weights_rate: Delta + eta*t*bend
        varying_rate: J @ Delta - eta*t*(K @ J @ Delta + K_dot @ r)/N
        loss(r): dot(r, r)/(2*N)
      formula:
        - weights(t + 1) == weights(t) + eta*weights_rate
        - -J_t.T @ r_t/N == weights_rate + O(eta**2, (eta, 0))
        - varying(t + 1) == varying(t) + eta*varying_rate
        - -J_t @ J_t.T @ varying(t)/N == varying_rate + O(eta**2, (eta, 0))
        - frozen(t + 1) == frozen(t) - eta/N*K @ frozen(t) + O(eta**3, (eta, 0))
        - loss(varying(t)) - loss(r_t) == -t*q/2 + O(eta**3, (eta, 0))
        - loss(frozen(t)) - loss(r_t) == -(2*t - 1)*t*q/2 + O(eta**3, (eta, 0))
    crosscheck:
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
