import { Box } from 'ink';
import { type ReactElement, useSyncExternalStore } from 'react';
import { plain } from '../src/pane/styled-line.js';
import { Footer } from './Footer.js';
import { Header } from './Header.js';
import { Panels } from './Panels.js';
import { isTooSmall } from './state/layout.js';
import type { PaneState } from './state/state.js';
import type { PaneStore } from './state/store.js';
import { TextBlock, ThemeContext } from './TextBlock.js';
import { wrapLine } from './text/fit.js';
import { type AssumedBackground, type ColorDepth, createTheme } from './text/theme.js';

interface AppProps {
  store: PaneStore;
  depth: ColorDepth;
  /** What the environment says about the background. The config overrides it. */
  background?: AssumedBackground;
}

/** The root component. It subscribes to the store and provides the theme. */
export function App({ store, depth, background = 'dark' }: AppProps): ReactElement {
  const state = useSyncExternalStore(store.subscribe, store.getState);
  return (
    <ThemeContext value={createTheme(depth, state.colors, state.view.status?.background ?? background)}>
      <Screen state={state} />
    </ThemeContext>
  );
}

/** Draws one frame: header, panels and footer. */
export function Screen({ state }: { state: PaneState }): ReactElement {
  const { columns, rows } = state.size;
  if (isTooSmall(state.size)) {
    const lines = wrapLine([plain('Too small. Enlarge the pane.')], columns, 0);
    return <TextBlock lines={lines} width={columns} height={rows} />;
  }
  return (
    <Box flexDirection="column" width={columns}>
      <Header state={state} />
      <Panels state={state} />
      <Footer state={state} />
    </Box>
  );
}
