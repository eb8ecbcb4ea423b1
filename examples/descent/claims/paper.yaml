paper: How fast gradient descent goes, with noise and without
manuscript: paper.tex
macros:
  E: \mathbb{E}
let:
  step(y): y - eta*grad(f, y)
claims:
  - id: lem:decrease
    status: proved
    title: Decrease
    source: lem:decrease
    statement: |
      If $f$ is $L$-smooth and $\eta \le 1/L$, then $f(x - \eta \nabla f(x)) \le f(x) - \frac{\eta}{2} \|\nabla f(x)\|^2$.
    check:
      for:
        d: size
        L: positive
        eta: positive
        f: smooth(d, L)
        x: vector(d)
      given: eta <= 1/L
      formula: f(step(x)) <= f(x) - eta/2*norm(grad(f, x))**2

  - id: thm:convex
    status: proved
    title: Convex rate
    source: thm:convex
    statement: |
      If $f$ is convex and $L$-smooth and $\eta \le 1/L$, then for every $N \ge 1$, $$f(x_N) - f(x_\star) \le \frac{\|x_0 - x_\star\|^2}{2 \eta N}.$$
    check:
      for:
        d: size
        L: positive
        eta: positive
        f: convex(d, smooth=L)
        x: sequence(vector(d))
        x_star: vector(d)
        N: natural
      let:
        V(k): 2*eta*k*(f(x[k]) - f(x_star)) + norm(x[k] - x_star)**2
      given:
        - eta <= 1/L
        - N >= 1
        - grad(f, x_star) == 0
        - ForAll(x[k + 1] == step(x[k]), (k, 0, oo))
      formula:
        - ForAll(V(k + 1) <= V(k), (k, 0, oo))
        - V(N) <= V(0)
        - f(x[N]) - f(x_star) <= norm(x[0] - x_star)**2/(2*eta*N)

  - id: thm:linear
    status: proved
    title: Linear rate
    source: thm:linear
    statement: |
      If $f$ is $\mu$-strongly convex and $L$-smooth, with $0 < \mu < L$, and $\eta \le 1/L$, then for every $N \ge 0$, $$\|x_N - x_\star\|^2 \le (1 - \eta\mu)^N \|x_0 - x_\star\|^2.$$
    check:
      for:
        d: size
        L: positive
        mu: positive
        eta: positive
        f: convex(d, strong=mu, smooth=L)
        x: sequence(vector(d))
        x_star: vector(d)
        N: natural
      given:
        - mu < L
        - eta <= 1/L
        - grad(f, x_star) == 0
        - ForAll(x[k + 1] == step(x[k]), (k, 0, oo))
      formula: norm(x[N] - x_star)**2 <= (1 - eta*mu)**N*norm(x[0] - x_star)**2

  - id: prop:longer
    status: proved
    title: Longer steps
    source: prop:longer
    statement: |
      If $f$ is $L$-smooth and $\eta \le 3/(2L)$, then $f(x - \eta \nabla f(x)) \le f(x) - \frac{\eta}{3} \|\nabla f(x)\|^2$.
    check:
      for:
        d: size
        L: positive
        eta: positive
        f: smooth(d, L)
        x: vector(d)
      given: eta <= 3/(2*L)
      formula:
        - f(step(x)) <= f(x) - eta*(1 - L*eta/2)*norm(grad(f, x))**2
        - 1 - L*eta/2 >= 1/3
        - f(step(x)) <= f(x) - eta/3*norm(grad(f, x))**2
    expect: refuted
    because: The second line is wrong on purpose. At the longest step the bracket is only $1/4$.

  - id: lem:noisy
    status: proved
    title: One noisy step
    source: lem:noisy
    statement: |
      If $f$ is $\mu$-strongly convex and $L$-smooth, with $0 < \mu < L$, and $\eta \le 1/L$, then $$\E \|x - \eta g - x_\star\|^2 \le (1 - \eta\mu) \|x - x_\star\|^2 + \eta^2 \sigma^2.$$
    check:
      for:
        d: size
        L: positive
        mu: positive
        eta: positive
        sigma: real
        f: convex(d, strong=mu, smooth=L)
        x: vector(d)
        x_star: vector(d)
        g: random(vector(d))
      given:
        - mu < L
        - eta <= 1/L
        - grad(f, x_star) == 0
        - Expectation(g) == grad(f, x)
        - Expectation(norm(g - grad(f, x))**2) <= sigma**2
      formula: >-
        Expectation(norm(x - eta*g - x_star)**2) <= (1 - eta*mu)*norm(x - x_star)**2 + eta**2*sigma**2

  - id: thm:noisy
    status: proved
    title: Noisy rate
    source: thm:noisy
    statement: |
      If $0 < \eta\mu \le 1$, and $D_{k+1} \le (1 - \eta\mu) D_k + \eta^2 \sigma^2$ for all $k$, then for every $N \ge 0$, $$D_N \le (1 - \eta\mu)^N D_0 + \frac{\eta \sigma^2}{\mu}.$$
    uses: ['lem:noisy']
    check:
      for: {mu: positive, eta: positive, sigma: real, D: sequence, N: natural}
      given:
        - eta*mu <= 1
        - ForAll(D[k + 1] <= (1 - eta*mu)*D[k] + eta**2*sigma**2, (k, 0, oo))
      formula: D[N] <= (1 - eta*mu)**N*D[0] + eta*sigma**2/mu
