import fc from "fast-check";
import { expect, it } from "vitest";
import { analyse } from "../../server/src/language/semantics/analyse";
import { format } from "../../server/src/language/syntax/format/format";
import { EXAMPLES, mutants } from "./support";

it.each([
  ["pint", "var x[ 1 .. 9 ],y:real in[-1,1]", "var x[1..9], y: real in [-1, 1];\n"],
  [
    "pint",
    "let a:=2·x²−ln(y)**-1≤1 / 3 and not x=y # why",
    "let a = 2 * x^2 - log(y)^-1 <= 1/3 && !x == y; // why\n",
  ],
  [
    "pint",
    "let a = x^2/3 > 0\n&& (y > 0 // both\n|| all(i in 1..2,\nx [i] > 0)\n)",
    "let a = x^2 / 3 > 0\n  && (y > 0 // both\n  || all(i in 1..2,\n    x[i] > 0)\n);\n",
  ],
  [
    "pint",
    "interpolate a,b with degree=2,template=[1,x]",
    "interpolate a, b with degree = 2, template = [1, x];\n",
  ],
  ["prob", "while x>0 do x←x−1 [p] skip", "while (x > 0) { { x := x - 1; } [p] { skip; } }\n"],
  [
    "prob",
    "if(b)\n{\n\n\nx:=1;;y~{1:p,2:1-p}\n\n\n// last\n}\nelse if (c) tick (1)",
    "if (b) {\n  x := 1;\n  y ~ {1: p, 2: 1 - p};\n\n  // last\n} else if (c) { tick(1); }\n",
  ],
  [
    "prob",
    "\n\n// top\r\n\r\nskip;   // aligned\r\n\r\n\r\nskip",
    "// top\r\n\r\nskip;   // aligned\r\n\r\nskip;\r\n",
  ],
  ["prob", "while (b)\n  x := 1; // why\ny := 1", "while (b) {\n  x := 1; // why\n}\ny := 1;\n"],
  [
    "pgcl",
    "nat x[0,9] # c\nif(not(x=1)&x≤2){skip}{skip}",
    "nat x [0, 9]; # c\nif (not (x = 1) & x <= 2) { skip; } else { skip; }\n",
  ],
  ["pgcl", "if (b) {skip}; {skip}", "if (b) { skip; };\n{ skip; }\n"],
  [
    "prob",
    "var x:nat=0;x=flip(p)?1:Normal(0,1);x++;a [i]-=1",
    "var x: nat := 0;\nx := bernoulli(p) ? 1 : normal(0, 1);\nx += 1;\na[i] -= 1;\n",
  ],
  ["prob", "for i in 1..n x*=2 do{break}while b", "for (i in 1..n) { x *= 2; }\ndo { break; } while (b);\n"],
  [
    "prob",
    "if a {skip} elif a xor x>1 {observe b} else {skip}[]{skip}",
    "if (a) { skip; } else if (a != (x > 1)) { observe(b); } else { { skip; } [] { skip; } }\n",
  ],
  [
    "prob",
    "proc f(a:nat):nat{return log2(a)} /* why */",
    "proc f(a: nat): nat { return (log(a) / log(2)); } /* why */\n",
  ],
  [
    "prob",
    "let g (a,b)=a⇒b prove P(a|b)+wp(x)<inf after ∞",
    "let g(a, b) = a ==> b;\nprove Pr(a | b) + wpe(x) < infinity after infinity;\n",
  ],
  ["prob", "var inf:nat;let flip(a)=a;inf=flip(inf)", "var inf: nat;\nlet flip(a) = a;\ninf := flip(inf);\n"],
  ["prob", "x=0\nwhile true:\n x=x+1 {1/2} x\nend", "x=0\nwhile true:\n x=x+1 {1/2} x\nend"],
  ["prob", "var x:nat;b:=x xor a;b:=a xor !c xor d", "var x: nat;\nb := x xor a;\nb := (a != (!c)) != d;\n"],
  ["prob", " \n", ""],
])("formats %s %j", (language, text, formatted) => {
  expect(format(text, language)).toEqual({ text: formatted, diagnostics: [] });
});

it("leaves a text with a syntax error as it is", () => {
  expect(format("x:=(1", "prob")).toMatchObject({ text: "x:=(1", diagnostics: [{ code: "syntax" }] });
});

const gap = fc.constantFrom(" ", " ", " ", "\n", "\n\n", " // a\n", "\n# b\n", " /* c */ ");
const { statement } = fc.letrec((tie) => ({
  statement: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom(
      "skip",
      "x := x - 1",
      "x := y ;",
      "y ~ { 1 : 1/2 , 2 : 1/2 }",
      "tick ( - x ^ 2 )",
      "x , y = y , x > 0 ? 1 : 2",
      "x += flip ( 1/2 )",
      "assert x > 1",
    ),
    fc.array(tie("statement"), { maxLength: 3 }).map((parts) => `{ ${parts.join(" ")} }`),
    tie("statement").map((body) => `do { ${body} } while x > 0 ;`),
    fc.tuple(tie("statement"), tie("statement")).map(([left, right]) => `${left} [ 1/3 ] ${right}`),
    fc.tuple(tie("statement"), tie("statement")).map(([left, right]) => `if ( x > 0 ) ${left} else ${right}`),
    fc
      .tuple(
        fc.constantFrom("if x = 1 then", "if ( y > 1 )", "while y > 0 do", "for i in 1 .. y"),
        tie("statement"),
      )
      .map((parts) => parts.join(" ")),
  ),
}));

/** Statements nested in every way, with line breaks and comments between any two tokens. */
const programs = fc
  .tuple(
    fc.array(statement, { maxLength: 3 }),
    fc.array(gap, { minLength: 1, maxLength: 30 }),
    fc.constantFrom("prob", "pgcl"),
  )
  .map(([statements, gaps, language]) => {
    let count = 0;
    const text = `var x , y : nat ; ${statements.join(" ; ")} find ert`;
    return { text: text.replaceAll(" ", () => gaps[count++ % gaps.length]), language };
  });

it("keeps the meaning and the comments of a text, and leaves its own output alone", () => {
  const meaningOf = (text, language) => {
    const { queries, diagnostics, source } = analyse(text, language);
    return {
      problems: queries.map(({ problem }) => problem),
      codes: diagnostics.map(({ code }) => code),
      comments: source.comments.map(({ image }) => image.replace(/^#/, "//").trim()),
    };
  };
  fc.assert(
    fc.property(fc.oneof(programs, mutants), ({ text, language }) => {
      const formatted = format(text, language).text;
      expect(format(formatted, language).text).toBe(formatted);
      expect(meaningOf(formatted, language)).toEqual(meaningOf(text, language));
    }),
    { numRuns: 400, examples: EXAMPLES.map((example) => [example]) },
  );
});
