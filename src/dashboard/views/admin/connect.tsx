import type { JSX } from 'preact';
import { IS_DEMO, useMe } from '../../lib/me.ts';
import { Copy } from '../../parts/fields.tsx';
import { Icon } from '../../parts/icon.tsx';
import { Card } from '../../parts/layout.tsx';
import { Grants } from './grants.tsx';

function Snippet({ title, about, text }: { title: string; about: string; text: string }): JSX.Element {
  return (
    <Card title={title} about={about} actions={<Copy text={() => text} />}>
      <pre class="reply">{text}</pre>
    </Card>
  );
}

export function endpointOf(dataset: string): string {
  return new URL(dataset === 'main' ? 'mcp' : `mcp/${dataset}`, location.href).href;
}

export function Connect(): JSX.Element {
  const { dataset, token } = useMe();
  const url = endpointOf(dataset);
  const bearer = (variable: string): string => `Bearer ${variable}`;
  const entry = { type: 'http', url, headers: token ? { Authorization: bearer('<your token>') } : undefined };
  const withToken = token ? 'HITHERTO_TOKEN=<your token> ' : '';
  const header = token ? ` --header 'Authorization: ${bearer(`\${HITHERTO_TOKEN}`)}'` : '';
  return (
    <>
      {IS_DEMO && (
        <div class="banner past">
          <Icon name="warn" />
          <p>
            These point at the demo, which keeps nothing. For real work, start <code>hitherto serve</code> and copy them
            from there.
          </p>
        </div>
      )}
      <Grants />
      <Snippet
        title="Every agent on your machine"
        about="Adds the tools, and the hooks that capture sessions, to Claude Code, Codex, Gemini CLI, Cursor and others."
        text={`${withToken}hitherto connect --url ${url}`}
      />
      <Snippet
        title="Claude Code, tools only"
        about="Nothing is captured or injected."
        text={`claude mcp add --scope user --transport http hitherto ${url}${header}`}
      />
      {token && (
        <Snippet
          title="claude.ai and ChatGPT"
          about="Add this as a custom connector, and sign in when it asks. They need a public https address."
          text={url}
        />
      )}
      <Snippet
        title="Any other MCP client"
        about="Streamable HTTP. Most clients take this in their settings."
        text={JSON.stringify({ mcpServers: { hitherto: entry } }, null, 2)}
      />
      <Snippet
        title="Past sessions and decision records"
        about="Transcripts, rule files and ADRs are told apart by their content."
        text={`${withToken}hitherto import ~/.claude/projects docs/adr --url ${url}`}
      />
    </>
  );
}
