/** The analysis' diagnostics, and the current results as diagnostics. */
import {
  DiagnosticSeverity,
  type Diagnostic,
  type DiagnosticRelatedInformation,
} from "vscode-languageserver";
import type { TraceStep } from "../core/expectation-details";
import type { Status } from "../core/result";
import { faultMessage, inductionFailureFact } from "../report/explain-expectation";
import { plainText } from "../report/phrase";
import { isSuccess } from "../report/text";
import type { Snapshot } from "./boards";
import { rangeOf } from "./documents";
import { summaryOf } from "./lenses";
import type { Entry } from "./query-board";
import { stepsOf } from "./traces";

const SOURCE = "pinvar";
const LONGEST_MESSAGE = 600;
const MOST_RELATED_STEPS = 8;

const SEVERITIES: Record<Status | "error" | "warning", DiagnosticSeverity> = {
  proved: DiagnosticSeverity.Information,
  pac: DiagnosticSeverity.Information,
  inductive: DiagnosticSeverity.Warning,
  unknown: DiagnosticSeverity.Warning,
  refuted: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  error: DiagnosticSeverity.Error,
};

export function diagnostics(snapshot: Snapshot): Diagnostic[] {
  const ofText = snapshot.analysis.diagnostics.map(({ span, severity, code, message }) => ({
    range: rangeOf(snapshot, span),
    severity: SEVERITIES[severity],
    source: SOURCE,
    code,
    message,
  }));
  // Every query on a faulty program finds the same fault.
  const faults = new Map(
    snapshot.entries
      .flatMap((entry) => faultsOf(snapshot, entry))
      .map((fault) => [JSON.stringify([fault.range, fault.code]), fault]),
  );
  return [...ofText, ...faults.values(), ...snapshot.entries.flatMap((entry) => outcomeOf(snapshot, entry))];
}

/** A success underlines only the query's first word, so that a file of proved queries stays calm. */
function outcomeOf(snapshot: Snapshot, { query, progress }: Entry): Diagnostic[] {
  const { span } = query;
  if (progress.kind !== "finished" && progress.kind !== "stale") return [];
  const finished = progress.kind === "stale" ? progress.last : progress;
  const { result } = finished;
  const message = summaryOf(query, finished, LONGEST_MESSAGE);
  const range = rangeOf(snapshot, span);
  if (progress.kind === "finished") {
    const firstWord = /^\w*/.exec(snapshot.text.getText(range))![0];
    const end = isSuccess(result.status) ? span.start + firstWord.length : span.end;
    const severity = SEVERITIES[result.status];
    return [
      {
        range: rangeOf(snapshot, { ...span, end }),
        severity,
        source: SOURCE,
        code: result.status,
        message,
        relatedInformation: related(snapshot, result.trace),
      },
    ];
  }
  // An edit must not make a failing file look clean.
  if (isSuccess(result.status)) return [];
  const stale = `Stale, so run it again. Before the last edit it was ${message}`;
  return [{ range, severity: SEVERITIES.warning, source: SOURCE, code: "stale", message: stale }];
}

function faultsOf(snapshot: Snapshot, { query, progress }: Entry): Diagnostic[] {
  if (progress.kind !== "finished") return [];
  const { faults = [], inductionFailures = [] } = progress.result;
  const onLoops = inductionFailures.slice(0, 1).map((failure) => ({
    range: rangeOf(snapshot, snapshot.analysis.sites.get(failure.site) ?? query.span),
    severity: DiagnosticSeverity.Warning,
    source: SOURCE,
    code: "not-inductive",
    message: `The invariant for “${query.text}” is not inductive. ${plainText(inductionFailureFact(failure, progress.problem).phrase)}`,
  }));
  const ofRuns = faults.map((fault) => ({
    range: rangeOf(snapshot, snapshot.analysis.sites.get(fault.site) ?? query.span),
    severity: DiagnosticSeverity.Error,
    source: SOURCE,
    code: fault.code,
    message: faultMessage(fault),
    relatedInformation: related(snapshot, fault.trace),
  }));
  return [...ofRuns, ...onLoops];
}

/** The last steps of a failing run, which any editor can walk through. */
function related(
  snapshot: Snapshot,
  trace: readonly TraceStep[] | undefined,
): DiagnosticRelatedInformation[] | undefined {
  const steps = trace && stepsOf(snapshot, trace).slice(-MOST_RELATED_STEPS);
  return steps?.map(({ range, values }) => ({
    location: { uri: snapshot.text.uri, range },
    message: values,
  }));
}
