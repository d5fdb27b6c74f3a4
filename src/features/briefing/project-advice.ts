/** Why a token for some projects does nothing in a repository, and the two ways to put it right. */
export function wrongProjectAdvice(project: string, allowed: readonly string[]): string {
  const likely = allowed.find((name) => project.toLowerCase().endsWith(`/${name.toLowerCase()}`)) ?? allowed[0];
  return (
    `This repository is the project ${project}, and the token is only for ${allowed.join(', ')}. So nothing is stored ` +
    `here, and only team-wide facts are given. If this is ${likely}, put ${JSON.stringify({ project: likely })} in ` +
    `its .hitherto.json. Otherwise ask an admin for a token with --project ${project}.`
  );
}
