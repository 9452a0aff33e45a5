import { AppShell, Burger, Group } from "@mantine/core";
import { useDisclosure, useMediaQuery } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { Link, Outlet, ScrollRestoration, type Location } from "react-router";
import { api, body, setCsrfToken } from "@/api/client";
import { Session } from "@/domain/session";
import { Failed, Loading } from "@/ui/states";
import { AccountMenu, ThemeMenu } from "./menus";
import classes from "./Frame.module.css";
import logo from "./logo.svg";
import { Navigation } from "./Navigation";

async function fetchMe() {
  const me = await body(api.GET("/api/me"));
  setCsrfToken(me.csrfToken ?? "");
  return me;
}

/**
 * Positions count only within one load of the application. Every load starts on the same key, and the router would
 * restore the position of whatever page was loaded before, at a moment when the reader may have begun to scroll.
 */
const scrollKey = ({ key }: Location) => `${performance.timeOrigin} ${key}`;

export function Frame() {
  // Coming back to the tab picks up changed roles, and the CSRF token of a sign-in in another tab.
  const me = useQuery({ queryKey: ["me"], queryFn: fetchMe, refetchOnWindowFocus: true });
  const [opened, { toggle, close }] = useDisclosure();
  const isWide = useMediaQuery("(min-width: 62em)", true, { getInitialValueInEffect: false });
  if (!me.data) {
    return me.isError ? <Failed error={me.error} retry={() => me.refetch()} /> : <Loading />;
  }
  return (
    <Session value={me.data}>
      <AppShell header={{ height: 54 }} navbar={{ width: 228, breakpoint: "md", collapsed: { mobile: !opened } }}>
        <AppShell.Header className={classes.bar}>
          <a href="#content" className={classes.skip}>
            Skip to the content
          </a>
          <Group h="100%" px="md" gap="xs" wrap="nowrap">
            <Burger
              opened={opened}
              onClick={toggle}
              hiddenFrom="md"
              size="sm"
              aria-label="Menu"
              aria-expanded={opened}
            />
            <Link to="/" className={classes.brand}>
              <img src={logo} alt="" width={26} height={26} /> Memgate
            </Link>
            <Group ml="auto" gap={4} wrap="nowrap">
              <ThemeMenu />
              <AccountMenu />
            </Group>
          </Group>
        </AppShell.Header>
        <AppShell.Navbar
          className={classes.bar}
          p="sm"
          aria-label="Main"
          inert={!isWide && !opened}
          style={{ overflowY: "auto" }}
        >
          <Navigation onNavigate={close} />
        </AppShell.Navbar>
        <AppShell.Main>
          <div id="content" tabIndex={-1} className={classes.content}>
            <Outlet />
          </div>
        </AppShell.Main>
      </AppShell>
      <ScrollRestoration getKey={scrollKey} />
    </Session>
  );
}
