// The decision rule at given values of the symbols.
// A conic is its coefficients of x², xy, y², x, y and 1. In one dimension it has no y.
// Places are in the frame's own coordinates, which run from −1 to 1 along both axes.

const IS_FLAT = MODEL.variables.length === 1;
const AXES = MODEL.axes.map((axis) => ({
  middle: evaluate(axis.middle),
  half: evaluate(axis.half),
}));
const ON_A_LINE = { line: "point", "parallel lines": "two points", "double line": "double point" };
const PAIRS = MODEL.decisions.flatMap((_, a, all) =>
  all.slice(a + 1).map((_, k) => [a, a + 1 + k]),
);

/** The name of a conic, from the exact signs of its invariants. */
function shapeOf([a, b, c, d, e, f]) {
  const minor = product(FOUR, a, c).minus(b.times(b));
  const whole = sum(minor.times(f), product(b, d, e)).minus(
    sum(product(a, e, e), product(c, d, d)),
  );
  if (minor.sign < 0) return whole.sign ? "hyperbola" : "intersecting lines";
  if (minor.sign > 0) {
    const oval = b.sign || a.minus(c).sign ? "ellipse" : "circle";
    return [oval, "point", "empty"][1 + whole.sign * a.sign];
  }
  if (whole.sign) return "parabola";
  if (a.sign || c.sign) {
    const gap = sum(d.times(d), e.times(e)).minus(product(FOUR, a.plus(c), f));
    return ["empty", "double line", "parallel lines"][1 + gap.sign];
  }
  if (d.sign || e.sign) return "line";
  return f.sign ? "empty" : "everywhere";
}

/** The same conic in the frame's coordinates, where floats hold it well wherever the means are. */
function inFrame([a, b, c, d, e, f]) {
  const [{ middle: x, half: u }, { middle: y, half: v }] = AXES;
  return [
    product(a, u, u),
    product(b, u, v),
    product(c, v, v),
    sum(product(TWO, a, x), b.times(y), d).times(u),
    sum(product(TWO, c, y), b.times(x), e).times(v),
    sum(product(a, x, x), product(b, x, y), product(c, y, y), d.times(x), e.times(y), f),
  ].map((coefficient) => coefficient.float);
}

const valueAt = (q, p) =>
  (q[0] * p[0] + q[1] * p[1] + q[3]) * p[0] + (q[2] * p[1] + q[4]) * p[1] + q[5];

/** ln Σ exp(−conic) at a place, without overflow. It runs at every node of a grid. */
function logSum(conics, place) {
  let top = -Infinity;
  let total = 0;
  for (const conic of conics) {
    const term = -valueAt(conic, place);
    total = term > top ? total * Math.exp(top - term) + 1 : total + Math.exp(term - top);
    top = Math.max(top, term);
  }
  return top + Math.log(total);
}

/** The words that say why the model does not exist at these values, or null if it does. */
function violation(values) {
  for (const { positive, words } of MODEL.requirements) {
    const value = evaluate(positive, values);
    if (value.sign <= 0) return [...words, `${decimal(value.float)}.`];
  }
  return null;
}

/** A boundary for each of PAIRS. Its `lead` at a place is positive where the first decision wins. */
function boundariesAt(values) {
  const row = (formulas) => formulas.map((formula) => evaluate(formula, values));
  // Of the first class against each class.
  const odds = [Array(6).fill(ZERO), ...MODEL.logOdds.map(row)];
  const framedOdds = odds.map(inFrame);
  const losses = MODEL.decisions.map((decision) => row(decision.losses));
  return PAIRS.map((pair) => {
    const stakes = losses[pair[1]].map((loss, k) => loss.minus(losses[pair[0]][k]));
    const [pro, contra] = [1, -1].map((side) =>
      [...stakes.keys()].filter((k) => stakes[k].sign === side),
    );
    if (pro.length * contra.length > 1) {
      const weighted = (k) => [
        ...framedOdds[k].slice(0, 5),
        framedOdds[k][5] - Math.log(Math.abs(stakes[k].float)),
      ];
      const [gains, costs] = [pro.map(weighted), contra.map(weighted)];
      return { pair, stakes, lead: (place) => logSum(gains, place) - logSum(costs, place) };
    }
    // Unless one class speaks for each decision, one decision is never the worse.
    let conic = [...Array(5).fill(ZERO), new Exact(BigInt(Math.sign(pro.length - contra.length)))];
    if (pro.length && contra.length) {
      conic = odds[contra[0]].map((coefficient, k) => coefficient.minus(odds[pro[0]][k]));
      conic[5] = conic[5].plus(stakes[pro[0]].over(stakes[contra[0]]).log);
    }
    const framed = inFrame(conic);
    return { pair, conic, framed, shape: shapeOf(conic), lead: (place) => valueAt(framed, place) };
  });
}

/** Each class in the frame's coordinates. `peak` is the height of its density, in one dimension. */
function classesAt(values) {
  return MODEL.classes.map((own) => {
    const mean = own.mean.map(
      (m, j) => evaluate(m, values).minus(AXES[j].middle).over(AXES[j].half).float,
    );
    const exact = own.covariance.map((row) => row.map((entry) => evaluate(entry, values)));
    const covariance = exact.map((row, i) =>
      row.map((entry, j) => entry.over(AXES[i].half.times(AXES[j].half)).float),
    );
    const density = evaluate(own.weight, values).float / Math.sqrt(2 * Math.PI * exact[0][0].float);
    return { mean, covariance, peak: density / AXES[1].half.float };
  });
}

/** To four significant digits, or to as many as are asked for. */
function decimal(number, digits = 4) {
  return String(Number(number.toPrecision(digits)))
    .replace("e+", "e")
    .replaceAll("-", "−");
}
