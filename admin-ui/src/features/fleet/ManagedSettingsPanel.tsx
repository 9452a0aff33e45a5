import { Anchor, Code } from "@mantine/core";
import { Panel } from "@/ui/Panel";
import { Table } from "@/ui/Table";
import { Label } from "@/ui/text";

const MAC = "/Library/Application Support";

const HOSTS = [
  { id: "claude-code", name: "Claude Code", file: "managed-settings.json", mac: `${MAC}/ClaudeCode` },
  { id: "codex", name: "Codex", file: "requirements.toml", mac: "/etc/codex" },
  { id: "opencode", name: "OpenCode", file: "opencode.json", mac: `${MAC}/opencode` },
  { id: "gemini-cli", name: "Gemini CLI", file: "settings.json", mac: `${MAC}/GeminiCli` },
  { id: "cursor", name: "Cursor", file: "hooks.json", mac: `${MAC}/Cursor` },
];

export function ManagedSettingsPanel() {
  return (
    <Panel
      flush
      title="Managed settings"
      description="Roll these out so that each host runs Memgate's hooks from its system settings, and merge them with any that you have. They hold no token: each person still runs the set-up command once."
    >
      <Table
        label="Managed settings"
        rows={HOSTS}
        rowKey={(host) => host.id}
        empty={null}
        columns={[
          { title: "Host", cell: (host) => <Label>{host.name}</Label> },
          {
            title: "Download",
            cell: (host) => (
              <Anchor download href={`/connect/managed/${host.id}`} size="sm" underline="always">
                {host.file}
              </Anchor>
            ),
          },
          { title: "Folder on Linux", cell: (host) => <Code>{`/etc/${host.id}`}</Code> },
          { title: "Folder on macOS", cell: (host) => <Code>{host.mac}</Code> },
        ]}
      />
    </Panel>
  );
}
