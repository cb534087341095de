/** Finds lines and columns, both from 1, in a text with any of the three kinds of line break. */
export class Lines {
  private readonly starts = [0];
  private length = 0;
  private endsInReturn = false;

  constructor(readonly text: string) {
    this.follow(text);
  }

  /** Counts the lines of a stream's next piece, and does not keep it. */
  follow(piece: string): void {
    if (this.endsInReturn && piece.startsWith("\n")) this.starts.pop();
    for (const end of piece.matchAll(/\r\n?|\n/g)) this.starts.push(this.length + end.index + end[0].length);
    this.length += piece.length;
    this.endsInReturn = piece.endsWith("\r");
  }

  position(offset: number): { line: number; column: number } {
    let [low, high] = [0, this.starts.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.starts[middle]! <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: offset - this.starts[low]! + 1 };
  }

  /** Without its line break. */
  textOf(line: number): string {
    return this.text.slice(this.starts[line - 1], this.starts[line]).replace(/[\r\n]+$/, "");
  }
}
