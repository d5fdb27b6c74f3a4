import { plainText } from '../../../language/wording.ts';
import type { Entailment, LocalModels } from '../../../models/ports.ts';

export type Pair = readonly [earlier: string, later: string];

/** What the models make of a pair. */
export interface Reading {
  /** Without any headings that both open with. */
  pair: Pair;
  /** The cosine of the two texts' vectors. */
  similarity: number;
  /** With the earlier text as premise, then the later. Unset without an entailment model, or if it was not asked. */
  entailments?: readonly [forward: Entailment, backward: Entailment];
}

/** Texts that are less alike than this are about different things. */
const RELATED_FROM = 0.35;

/** Headings above both would make any two rules of a section look alike. */
function withoutTrail([earlier, later]: Pair): Pair {
  const trail = /^[^:]+ > [^:]+: /.exec(earlier)?.[0] ?? '';
  const start = later.startsWith(trail) ? trail.length : 0;
  return [earlier.slice(start), later.slice(start)];
}

const asProse = (text: string): string => plainText(text).replaceAll('`', '');

function cosine(first: Float32Array | undefined, second: Float32Array | undefined): number {
  return first?.reduce((sum, value, index) => sum + value * (second?.[index] ?? 0), 0) ?? 0;
}

export async function readPairs(given: readonly Pair[], models: LocalModels): Promise<Reading[]> {
  if (given.length === 0) return [];
  const pairs = given.map(withoutTrail);
  const texts = [...new Set(pairs.flat())];
  const vectors = await models.embed(texts.map(asProse));
  const vectorOf = new Map(texts.map((text, index) => [text, vectors[index]]));
  const readings = pairs.map(
    (pair): Reading => ({
      pair,
      similarity: cosine(vectorOf.get(pair[0]), vectorOf.get(pair[1])),
    }),
  );
  const related = readings.filter(({ similarity }) => similarity >= RELATED_FROM);
  if (models.entail === undefined || related.length === 0) return readings;
  const asked = related.map(({ pair }): Pair => [asProse(pair[0]), asProse(pair[1])]);
  const answers = await models.entail(
    asked.flatMap(([earlier, later]): Pair[] => [
      [earlier, later],
      [later, earlier],
    ]),
  );
  related.forEach((reading, index) => {
    const [forward, backward] = answers.slice(2 * index, 2 * index + 2);
    if (forward && backward) reading.entailments = [forward, backward];
  });
  return readings;
}
