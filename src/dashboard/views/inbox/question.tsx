import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { SURE } from '../../../timeline/log.ts';
import { call, type Fact, Refusal, type ResultOf, refresh } from '../../lib/api.ts';
import { moment } from '../../lib/dates.ts';
import { useKeys } from '../../lib/keys.ts';
import { useAction, useLoad } from '../../lib/load.ts';
import { useMe } from '../../lib/me.ts';
import { done } from '../../lib/notices.ts';
import { href, replace, route } from '../../lib/route.ts';
import { BY_A_READER, rulingPhrase, WIN_RULES } from '../../lib/rulings.ts';
import { percent, sentence } from '../../lib/words.ts';
import { Bars, type Lane } from '../../parts/bars.tsx';
import { Badge } from '../../parts/fact.tsx';
import { Act } from '../../parts/fields.tsx';
import { Icon } from '../../parts/icon.tsx';
import { Await, Failure } from '../../parts/states.tsx';
import { argumentsOf, type Choice, outcomeOf } from './choice.ts';
import { Headline } from './headline.tsx';
import type { Finish } from './queue.tsx';
import { nameOf, Side } from './side.tsx';
import { Told } from './told.tsx';
import { Verdicts } from './verdicts.tsx';

type Shown = ResultOf<'question'>;

const LANES = 9;
const TYPING_PAUSE_MS = 300;

export function Question({ id, finish }: { id: string; finish: Finish }): JSX.Element {
  const loaded = useLoad(() => call('question', { id }), id);
  const [conflict, setConflict] = useState<Error | undefined>(undefined);
  // Any of a question's contradictions leads to it, and the list knows it by its first.
  const first = loaded.data?.id ?? id;
  useEffect(() => {
    if (first !== id && route.value.id === id) replace(href('inbox', first, route.value.params));
  }, [first, id]);
  const overtaken = (error: Error): void => {
    setConflict(error);
    refresh();
  };
  return (
    <>
      <Failure error={conflict} />
      <Await loaded={loaded}>
        {(question) => <Review key={question.version} question={question} finish={finish} overtaken={overtaken} />}
      </Await>
    </>
  );
}

function Review(props: { question: Shown; finish: Finish; overtaken(error: Error): void }): JSX.Element {
  const { question, finish, overtaken } = props;
  const { id, status, version: seen, winner, answer } = question;
  const sides = question.sides.map(({ fact }) => fact);
  const { may, projects } = useMe();
  const outOfReach = projects !== undefined && sides.some(({ project, personal }) => !project && !personal);
  const undecided = status === 'open' || status === 'superseded';
  const mayRule = may.review && undecided && !outOfReach;

  const [choice, choose] = useState<Choice | undefined>(undefined);
  const [note, setNote] = useState('');
  const verdict = choice && argumentsOf(choice, sides);
  const latest = useRef(choice);
  latest.current = choice;
  const preview = useLoad(async () => {
    if (verdict?.answer) await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));
    return verdict && latest.current === choice ? call('settle', { id, seen, ...verdict, preview: true }) : undefined;
  }, verdict);
  const after = preview.loading ? undefined : preview.data;

  const form = useRef<HTMLFormElement>(null);

  const action = useAction();
  const settle = (chosen: Choice | undefined): void => {
    const given = chosen && argumentsOf(chosen, sides);
    if (!given) return;
    action.run(async () => {
      try {
        const { receipt = '' } = await call('settle', { id, seen, ...given, note: note.trim() });
        finish(outcomeOf(chosen, sides), () => call('unsettle', { receipt }));
      } catch (error) {
        if (!(error instanceof Refusal) || error.code !== 'conflict') throw error;
        overtaken(error);
      }
    });
  };
  // It only chooses the verdict, since in a chain of changes the outcome can be a surprise.
  const undoWin = (): void => {
    choose({ verdict: 'both', side: 0 });
    form.current?.querySelector<HTMLElement>('[value=both]')?.focus();
  };
  useKeys({ Enter: mayRule && (() => settle(choice)), x: mayRule && status === 'superseded' && undoWin });

  const standing = (fact: Fact, index: number): string | undefined => {
    if (!choice) return fact.id === winner ? (status === 'superseded' ? 'Won' : 'Kept') : undefined;
    return choice.verdict === 'both' || (choice.verdict !== 'none' && choice.side === index) ? 'Stands' : undefined;
  };
  const rivalsOf = (fact: Fact): string[] => sides.flatMap((other) => (other === fact ? [] : other.text)).slice(0, 3);
  return (
    <form
      class="review"
      ref={form}
      onSubmit={(event) => {
        event.preventDefault();
        settle(choice);
      }}
    >
      <header>
        <h2>
          <Headline sides={sides} winner={winner} finding={question} />
        </h2>
        <p class="about">
          <Badge tone={question.confidence >= SURE ? 'accent' : undefined}>
            {percent(question.confidence)} confidence
          </Badge>{' '}
          {question.detector === 'reader' ? BY_A_READER : `Why it was flagged: ${sentence(question.reason)}`}
          {question.pairs > 1 && ` That is one of ${question.pairs} clashing pairs.`}
          {status === 'open' && whyNoneWon(sides)}
        </p>
      </header>
      <Outcome question={question} undoWin={mayRule ? undoWin : undefined} />
      <Bars
        lanes={lanesOf(after?.periods ?? [...sides, ...(answer ? [answer] : [])], (after ?? question).history)}
        over={question.history}
      />
      <div class="sides">
        {question.sides.map((side, index) => (
          <Side
            key={side.fact.id}
            {...{ side, index }}
            against={rivalsOf(side.fact)}
            standing={standing(side.fact, index)}
          />
        ))}
      </div>
      <div class={mayRule ? 'ruling' : undefined}>
        {/* It would cover the sides while they are being read. */}
        <div class="before-after" hidden={mayRule && !choice}>
          <Told title="Agents are told now" facts={question.told} />
          {mayRule && <Icon name="next" />}
          {mayRule && (
            <Told title="After your verdict" facts={after?.told}>
              {preview.error?.message ?? (verdict ? 'Working it out…' : 'Complete the verdict to see what changes.')}
            </Told>
          )}
        </div>
        {mayRule && <Verdicts {...{ sides, choice, choose }} names={question.sides.map(nameOf)} />}
        <Failure error={action.error} />
        {mayRule && (
          <footer class="settle">
            <input
              aria-label="Note"
              placeholder="Add a note (optional)"
              value={note}
              onInput={(event) => setNote(event.currentTarget.value)}
            />
            <button type="submit" class="primary" disabled={!verdict}>
              Settle <kbd>↵</kbd>
            </button>
          </footer>
        )}
      </div>
      {undecided && !mayRule && (
        <p class="about">
          {may.review ? 'One side is team-wide, which your token cannot change.' : 'Ruling needs the role reviewer.'}{' '}
          Send this page’s address to somebody who can rule.
        </p>
      )}
    </form>
  );
}

/** The later of two sides often reads as a plain change, and a reviewer wonders why it waits. */
function whyNoneWon(sides: readonly Fact[]): string | undefined {
  const [earlier, later] = sides.toSorted((a, b) => a.validFrom.localeCompare(b.validFrom));
  if (!earlier || !later || sides.length > 2) return undefined;
  const name = `side ${sides.indexOf(later) + 1}`;
  if (later.confidence < SURE) return ` It waits because ${name} is unsure.`;
  const isOutranked = later.basis === 'inferred' && earlier.basis === 'stated';
  return isOutranked ? ` It waits because ${name} is only an agent’s word against a person’s.` : undefined;
}

/** A side that pauses and comes back has several bars in its lane. */
function lanesOf(sides: readonly Fact[], history: readonly Fact[]): Lane[] {
  return sides.slice(0, LANES).map((side) => {
    const held = history.filter(({ id, validFrom, validTo }) => id === side.id && validFrom !== validTo);
    return { rows: held.length > 0 ? held : [side] };
  });
}

/** How a question that is no longer open came out. */
function Outcome({ question, undoWin }: { question: Shown; undoWin?(): void }): JSX.Element | null {
  const { status, ruling, rule, receipt, sides, winner, answer } = question;
  const { may } = useMe();
  if (status === 'open') return null;
  const won = sides.findIndex(({ fact }) => fact.id === winner) + 1;
  let text = 'This question was overtaken by a later fact or ruling. Open a side to see its history.';
  if (ruling && answer)
    text = `${ruling.by} ruled that none is right (${moment(ruling.learnedAt)}), and answered “${answer.text}”`;
  else if (ruling)
    text = `${rulingPhrase(ruling)} (${moment(ruling.learnedAt)}). ${ruling.note ? sentence(ruling.note) : ''}`;
  else if (rule) text = `Side ${won} won with no ruling, because ${WIN_RULES[rule]}.`;
  return (
    <div class="banner">
      <Icon name="check" />
      <p>{text}</p>
      {undoWin && (
        <button type="button" onClick={undoWin}>
          Undo the win <kbd>x</kbd>
        </button>
      )}
      {receipt && may.review && (
        <Act run={() => call('unsettle', { receipt }).then(() => done('Reopened.'))}>Reopen</Act>
      )}
    </div>
  );
}
