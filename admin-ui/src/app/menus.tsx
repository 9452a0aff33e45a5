import {
  ActionIcon,
  Button,
  Group,
  Menu,
  Modal,
  Text,
  useComputedColorScheme,
  useMantineColorScheme,
} from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { Check, CircleUser, LogOut, Moon, Sun } from "lucide-react";
import { useMe } from "@/domain/session";
import { sentence } from "@/ui/format";
import { Mono } from "@/ui/text";

const SCHEMES = [
  ["auto", "As the system"],
  ["light", "Light"],
  ["dark", "Dark"],
] as const;

export function ThemeMenu() {
  const { colorScheme, setColorScheme } = useMantineColorScheme();
  const Icon = useComputedColorScheme() === "dark" ? Moon : Sun;
  return (
    <Menu position="bottom-end" shadow="md" width={180}>
      <Menu.Target>
        <ActionIcon variant="subtle" color="gray" c="dimmed" size="lg" aria-label="Theme">
          <Icon size={18} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        {SCHEMES.map(([scheme, label]) => (
          <Menu.Item
            key={scheme}
            onClick={() => setColorScheme(scheme)}
            rightSection={scheme === colorScheme && <Check size={14} />}
          >
            {label}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}

const signOut = () => document.forms.namedItem("sign-out")?.submit();

export function AccountMenu() {
  const me = useMe();
  const [isAsking, { open: ask, close }] = useDisclosure();
  return (
    <>
      <Menu position="bottom-end" shadow="md">
        <Menu.Target>
          <Button
            variant="subtle"
            color="gray"
            c="var(--mantine-color-text)"
            fw={500}
            px="xs"
            maw="38vw"
            leftSection={<CircleUser size={18} />}
          >
            <bdi>{me.name}</bdi>
          </Button>
        </Menu.Target>
        <Menu.Dropdown miw={180}>
          <Menu.Label>{[me.email ?? me.name, ...me.organisationRoles.map(sentence)].join(" · ")}</Menu.Label>
          <Menu.Item leftSection={<LogOut size={14} />} onClick={me.signsInByLink ? ask : signOut}>
            Sign out
          </Menu.Item>
        </Menu.Dropdown>
      </Menu>
      <Modal opened={isAsking} onClose={close} title="Sign out?">
        <Text size="sm">
          You have no password here. To sign in again you need a new link from whoever runs this gateway, who will ask
          for your id: <Mono>{me.id}</Mono>. Your agents keep working.
        </Text>
        <Group justify="flex-end" gap="xs" mt="md">
          <Button variant="default" onClick={close}>
            Stay
          </Button>
          <Button color="red" onClick={signOut}>
            Sign out
          </Button>
        </Group>
      </Modal>
      <form name="sign-out" method="post" action="/auth/sign-out" hidden>
        <input type="hidden" name="csrf" value={me.csrfToken} />
      </form>
    </>
  );
}
