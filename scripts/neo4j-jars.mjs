// Gets Neo4j Community from its Maven artifact, so that development and CI need no Docker.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const NEO4J_VERSION = '5.26.30';
export const CACHE = fileURLToPath(new URL('../.cache/neo4j', import.meta.url));

const POM = `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>hitherto</groupId><artifactId>neo4j-jars</artifactId><version>1</version>
  <dependencies>
    <dependency><groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>${NEO4J_VERSION}</version></dependency>
  </dependencies>
</project>
`;

export function checkJava() {
  const { stderr } = spawnSync('java', ['-version'], { encoding: 'utf8' });
  if (Number(stderr?.match(/version "(\d+)/)?.[1]) >= 17) return;
  throw new Error('Neo4j needs Java 17 or later on the PATH. On Debian: apt-get install default-jdk-headless');
}

/** The class path. The first call downloads the jars. */
export function classPath() {
  const jars = join(CACHE, `jars-${NEO4J_VERSION}`);
  if (!existsSync(jars)) download(jars);
  return join(jars, '*');
}

function download(jars) {
  console.error(`Getting Neo4j ${NEO4J_VERSION} through Maven. This happens once.`);
  mkdirSync(CACHE, { recursive: true });
  // Moved into place when whole, so that a broken download is never mistaken for a finished one.
  const staging = mkdtempSync(join(CACHE, 'download-'));
  try {
    writeFileSync(join(staging, 'pom.xml'), POM);
    const goal = ['dependency:copy-dependencies', '-DincludeScope=runtime', '-DoutputDirectory=jars'];
    const { status, error } = spawnSync('mvn', ['--batch-mode', '--quiet', ...goal], {
      cwd: staging,
      stdio: ['ignore', 2, 2],
    });
    if (error) throw new Error('Getting Neo4j needs Maven on the PATH. On Debian: apt-get install maven');
    if (status !== 0) throw new Error('Maven could not get Neo4j. Its output above has the cause.');
    if (!existsSync(jars)) renameSync(join(staging, 'jars'), jars);
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}
