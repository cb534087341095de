/**
 * Random programs in the whole surface language, each piece with its text and its direct meaning. A run asks
 * `run.pick(n)` for each of its draws, so that all runs can be listed.
 */
const piece = (text, at) => ({ text, at });

export const HEADER =
  "var x, y: int; var b: bool; var a[0..2]: int; let twice(v) = v + v; let here = a[y % 3];";
export const GLOBALS = ["x", "y", "b", "a[0]", "a[1]", "a[2]"];

/** Thrown to leave a loop, a procedure or the run. */
export class Exit {
  constructor(
    readonly kind,
    readonly value?,
  ) {}
}

const mod = (value, by) => ((value % by) + by) % by;

export function randomProgram(random) {
  let names = 0;
  const procedures = [];
  const oneOf = (...makers) => random.pick(makers.filter(Boolean))();
  const read = (name) =>
    piece(name, (run, locals) => (name in locals ? locals[name].value : run.state[name]));
  const binary = (left, operator, right, apply) =>
    piece(`(${left.text} ${operator} ${right.text})`, (...at) =>
      apply(
        () => left.at(...at),
        () => right.at(...at),
      ),
    );

  /** Mostly within the array. */
  function index(scope, depth) {
    const inner = number(scope, depth);
    const isWrapped = random.next() < 0.9 || !/[a-z]/.test(inner.text) || /\*|-|\?|sum/.test(inner.text);
    return piece(isWrapped ? `${inner.text} % 3` : inner.text, (...at) => {
      const value = isWrapped ? mod(inner.at(...at), 3) : inner.at(...at);
      if (value < 0 || value > 2) throw new Exit("fault");
      return `a[${value}]`;
    });
  }

  function number(scope, depth) {
    const constant = random.integer(0, 3);
    const leaves = [
      () => piece(`${constant}`, () => constant),
      () => read(random.pick(["x", "y", ...scope.readable])),
      () => read(random.pick(["x", "y", "b", ...scope.readable])),
    ];
    if (depth <= 0) return oneOf(...leaves);
    const inner = () => number(scope, depth - 1);
    return oneOf(
      ...leaves,
      () => piece("bernoulli(1/4)", (run) => Number(run.pick([1 / 4, 3 / 4]) === 0)),
      () => piece("uniform_int(1, 2)", (run) => 1 + run.pick([1 / 2, 1 / 2])),
      () => piece("twice(here)", ({ state }) => 2 * state[`a[${mod(state.y, 3)}]`]),
      () => binary(inner(), "+", inner(), (left, right) => left() + right()),
      () => binary(inner(), "-", inner(), (left, right) => left() - right()),
      () => {
        const place = index(scope, depth - 1);
        return piece(`a[${place.text}]`, (run, locals) => run.state[place.at(run, locals)]);
      },
      () => {
        const [test, yes, no] = [condition(scope, depth - 1), inner(), inner()];
        return piece(`(${test.text} ? ${yes.text} : ${no.text})`, (...at) =>
          (test.at(...at) ? yes : no).at(...at),
        );
      },
      () => {
        const term = inner();
        return piece(`sum(unused in 1..2, ${term.text})`, (...at) => term.at(...at) + term.at(...at));
      },
      procedures.length > 0 && (() => call(scope, depth)),
      procedures.length > 0 && (() => call(scope, depth)),
    );
  }

  function call(scope, depth) {
    const { name, body } = random.pick(procedures);
    const [first, second] = [number(scope, depth - 1), number(scope, depth - 1)];
    return piece(`${name}(${first.text}, ${second.text})`, (run, locals) => {
      const own = { u: { value: first.at(run, locals) }, x: { value: second.at(run, locals) } };
      return caught("return", () => body.at(run, own)).value;
    });
  }

  function condition(scope, depth) {
    const inner = () => condition(scope, depth - 1);
    return oneOf(
      () => read("b"),
      () => piece("flip(1/2)", (run) => run.pick([1 / 2, 1 / 2]) === 0),
      () => binary(number(scope, depth), "<", number(scope, depth), (left, right) => left() < right()),
      () => binary(number(scope, depth), "==", number(scope, 0), (left, right) => left() === right()),
      depth > 0 && (() => binary(inner(), "&&", inner(), (left, right) => left() && right())),
      depth > 0 && (() => binary(inner(), "||", inner(), (left, right) => left() || right())),
      depth > 0 && (() => binary(inner(), "==>", inner(), (left, right) => !left() || right())),
      depth > 0 && (() => binary(inner(), "xor", inner(), (left, right) => !left() !== !right())),
    );
  }

  /** Its meaning is a cell to read and write. */
  function target(scope, name = random.pick(["x", "y", "a", ...scope.writable])) {
    const cell = (run, key) => ({
      get value() {
        return run.state[key];
      },
      set value(value) {
        run.state[key] = value;
      },
    });
    if (name !== "a") return piece(name, (run, locals) => locals[name] ?? cell(run, name));
    const place = index(scope, 1);
    return piece(`a[${place.text}]`, (run, locals) => cell(run, place.at(run, locals)));
  }

  function block(scope, depth, last?) {
    const parts = [];
    let inner = scope;
    if (random.next() < 0.3) {
      const [name, value] = [random.pick(["t", "done", "coin", "y"]), number(scope, 1)];
      parts.push(
        piece(
          `var ${name}: int = ${value.text};`,
          (run, locals) => (locals[name] = { value: value.at(run, locals) }),
        ),
      );
      inner = { ...scope, readable: [...scope.readable, name], writable: [...scope.writable, name] };
    }
    for (let count = random.integer(1, 3); count > 0; count--) parts.push(statement(inner, depth));
    if (last) parts.push(last(inner));
    return piece(`{\n${parts.map(({ text }) => text).join("\n")}\n}`, (run, locals) => {
      const own = { ...locals };
      for (const part of parts) part.at(run, own);
    });
  }

  function returning(scope) {
    const value = number(scope, 1);
    return piece(`return ${value.text};`, (...at) => {
      throw new Exit("return", value.at(...at));
    });
  }

  function statement(scope, depth) {
    const guarded = (inner) => {
      const test = condition(scope, 1);
      return piece(`if (${test.text}) { ${inner.text} }`, (...at) => test.at(...at) && inner.at(...at));
    };
    const leaving = (text, kind = text) =>
      piece(`${text};`, () => {
        throw new Exit(kind);
      });
    const simple = [
      () => {
        const [place, value] = [target(scope), number(scope, 2)];
        return piece(`${place.text} := ${value.text};`, (...at) => (place.at(...at).value = value.at(...at)));
      },
      () => {
        const [place, value] = [target(scope), number(scope, 2)];
        return piece(
          `${place.text} += ${value.text};`,
          (...at) => (place.at(...at).value += value.at(...at)),
        );
      },
      () => {
        const place = target(scope);
        return piece(`${place.text}--;`, (...at) => place.at(...at).value--);
      },
      () => {
        const test = condition(scope, 1);
        return piece(`b = ${test.text};`, (run, locals) => (run.state.b = Number(test.at(run, locals))));
      },
      () => {
        const places = random
          .pick([
            ["x", "y"],
            ["y", "a", "x"],
            ["a", "x"],
          ])
          .map((name) => target(scope, name));
        const values = places.map(() => number(scope, 1));
        const [left, right] = [places, values].map((list) => list.map(({ text }) => text).join(", "));
        return piece(`${left} := ${right};`, (...at) => {
          const [cells, results] = [places, values].map((list) => list.map((one) => one.at(...at)));
          cells.forEach((cell, position) => (cell.value = results[position]));
        });
      },
      () => guarded(random.pick([leaving("observe(false)", "observe"), leaving("assert(false)", "assert")])),
      scope.isInLoop && (() => guarded(leaving("break"))),
      scope.isInLoop && (() => guarded(leaving("continue"))),
      scope.isInProcedure && (() => guarded(returning(scope))),
    ];
    if (depth <= 0 || random.next() < 0.4) return oneOf(...simple);
    const body = (own = {}) => block({ ...scope, isInLoop: true, ...own }, depth - 1);
    /** Whether the loop goes on. */
    const pass = (inner, run, locals) => {
      run.iterate();
      return !caught("break", () => caught("continue", () => inner.at(run, locals)));
    };
    return oneOf(
      () => {
        const [test, yes, other, no] = [
          condition(scope, 1),
          block(scope, depth - 1),
          condition(scope, 0),
          block(scope, 0),
        ];
        return piece(`if ${test.text} ${yes.text} elif (${other.text}) ${no.text}`, (...at) =>
          test.at(...at) ? yes.at(...at) : other.at(...at) && no.at(...at),
        );
      },
      () => {
        const [left, right] = [block(scope, depth - 1), block(scope, 0)];
        return piece(`${left.text} [1/2] ${right.text}`, (run, locals) =>
          [left, right][run.pick([1 / 2, 1 / 2])].at(run, locals),
        );
      },
      () => {
        const name = random.pick(["i", `k${names++}`]);
        const [low, high] = [number(scope, 0), number(scope, 1)];
        const inner = body({ readable: [...scope.readable, name] });
        return piece(`for ${name} in ${low.text}..${high.text} ${inner.text}`, (run, locals) => {
          const [first, last] = [low.at(run, locals), high.at(run, locals)];
          for (let value = first; value <= last && pass(inner, run, { ...locals, [name]: { value } });)
            value++;
        });
      },
      () => {
        const [test, inner] = [condition(scope, 1), body()];
        return piece(`while (${test.text}) ${inner.text}`, (...at) => {
          while (test.at(...at) && pass(inner, ...at));
        });
      },
      () => {
        const [inner, test] = [body(), condition(scope, 1)];
        return piece(`do ${inner.text} while (${test.text});`, (...at) => {
          while (pass(inner, ...at) && test.at(...at));
        });
      },
    );
  }

  const texts = [HEADER];
  for (const name of ["f", "g"].slice(0, random.integer(0, 2))) {
    const body = block({ readable: ["u"], writable: ["u"], isInProcedure: true }, 1, returning);
    texts.push(`proc ${name}(u: int, x: int)${random.pick([": int", ""])} ${body.text}`);
    procedures.push({ name, body });
  }
  const main = block({ readable: [], writable: [] }, 2);
  return { text: [...texts, main.text].join("\n"), run: (run) => main.at(run, {}) };
}

function caught(kind, step) {
  try {
    step();
    return undefined;
  } catch (exit) {
    if (exit.kind !== kind) throw exit;
    return exit;
  }
}
