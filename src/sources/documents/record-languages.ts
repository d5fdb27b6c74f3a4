import { fieldName } from './front-matter.ts';

/* Records in German, French, Portuguese and Spanish are read by putting the few words that matter into English. */

/** Headings and labels, in the form that `fieldName` gives them, without accents. */
const NAMES: readonly (readonly [english: string, others: string])[] = [
  [
    'status',
    'statut etat estado situacao decisionstatus adrstatus currentstatus stato stan durum статус ステータス 状態 状态 狀態 상태',
  ],
  ['date', 'datum fecha entscheidungsdatum datededecision datadadecisao'],
  ['title', 'titel titre titulo'],
  [
    'decision',
    'entscheidung entscheidungen beschluss entscheidungsergebnis ergebnisderentscheidung getroffeneentscheidung ' +
      'ergebnis gewahlteoption gewahltelosung decisionprise choixretenu solutionretenue optionretenue resultatdeladecision ' +
      'solucaoescolhida opcaoescolhida opcionelegida ' +
      'decisao decisoes decisaotomada resultadodadecisao decisiones resultadodeladecision',
  ],
  ['context', 'kontext kontextundproblemstellung hintergrund problemstellung'],
  ['rationale', 'begrundung raisons justificativa justificacion motivo'],
  ['options', 'optionen alternativen betrachteteoptionen betrachtetealternativen opcoes opcoesconsideradas opciones'],
  ['consequences', 'konsequenzen folgen consequencias consecuencias'],
  ['author', 'autor autorin autores auteur auteurs entscheider decideurs decisores'],
  ['supersededby', 'ersetztdurch abgelostdurch remplacepar remplaceepar substituidopor substituidapor'],
  ['supersedes', 'ersetzt remplace substitui reemplaza'],
];
const ENGLISH_NAMES: ReadonlyMap<string, string> = new Map(
  NAMES.flatMap(([english, others]) => others.split(' ').map((other) => [other.normalize('NFD'), english] as const)),
);

/** A heading or label as the name of a field: its letters only, in lower case and in English. */
export function nameOf(label: string): string {
  const name = fieldName(label.normalize('NFD'));
  return ENGLISH_NAMES.get(name) ?? name;
}

const SUPERSEDED = 'ersetzt|abgelöst|remplacée?|substitu[ií]d[oa]|suplantad[oa]|superad[oa]|reemplazad[oa]';
/** In order, since "ersetzt" alone is a status, and before a record's number says which one it supersedes. */
const STATUS_WORDS: readonly (readonly [english: string, others: string])[] = [
  ['superseded by', `(?:${SUPERSEDED}) (?:durch|von|par|por|pel[oa])`],
  ['supersedes', String.raw`(?:ersetzt|remplace|substitui|reemplaza)(?=:? (?:l'|[oa] )?(?:\[|adr|\d{1,5}(?![\d./-])))`],
  ['superseded', SUPERSEDED],
  ['partly', 'teilweise|partiellement|en partie|parcialmente'],
  ['will be', 'wird|soll|sera|será'],
  ['not', 'nicht|non|pas|não'],
  [
    'accepted',
    'akzeptiert|angenommen|beschlossen|entschieden|genehmigt|umgesetzt|aktiv|gültig|en vigueur|e[mn] vigor|vigente',
  ],
  [
    'accepted',
    'acceptée?|adoptée?|approuvée?|validée?|actée?|aceit[oae]|aprovad[oa]|adotad[oa]|aceptad[oa]|aprobad[oa]',
  ],
  ['proposed', 'vorgeschlagen|vorschlag|entwurf|offen|in diskussion|proposée?|brouillon|en cours|en discussion'],
  ['proposed', 'propost[oa]|rascunho|pendente|em (?:análise|discussão)|propuest[oa]|borrador'],
  [
    'rejected',
    'abgelehnt|verworfen|zurückgezogen|rejetée?|refusée?|abandonnée?|écartée?|rejeitad[oa]|rechazad[oa]|descartad[oa]',
  ],
  ['deprecated', 'veraltet|überholt|dépréciée?|obsolète|obsolet[oa]?|depreciad[oa]|deprecad[oa]|descontinuad[oa]'],
  ['chosen', 'gewählt|ausgewählt|retenue?|choisie?|escolhid[oa]|elegid[oa]'],
];

const MONTHS: readonly (readonly [english: string, others: string])[] = [
  ['January', 'januar|jänner|janvier|janeiro|enero'],
  ['February', 'februar|février|fevereiro|febrero'],
  ['March', 'märz|mars|março|marzo'],
  ['April', 'avril|abril'],
  ['May', 'mai|maio|mayo'],
  ['June', 'juni|juin|junho|junio'],
  ['July', 'juli|juillet|julho|julio'],
  ['August', 'août|agosto'],
  ['September', 'septembre|setembro|septiembre'],
  ['October', 'oktober|octobre|outubro|octubre'],
  ['November', 'novembre|novembro|noviembre'],
  ['December', 'dezember|décembre|dezembro|diciembre'],
];

function translator(words: typeof MONTHS, pattern: (others: string) => string): (text: string) => string {
  const rules = words.map(([english, others]) => [new RegExp(pattern(others), 'giu'), english] as const);
  return (text) => rules.reduce((done, [other, english]) => done.replace(other, english), text);
}

/** A word beside a hyphen or slash is left alone: it is part of a file's name. */
export const statusInEnglish = translator(
  STATUS_WORDS,
  (others) => String.raw`(?<![\p{L}/-])(?:${others})(?![\p{L}-])`,
);

export const monthsInEnglish = translator(
  MONTHS,
  (others) => String.raw`(?<!\p{L})(?:de )?(?:${others})(?: de)?(?!\p{L})`,
);
