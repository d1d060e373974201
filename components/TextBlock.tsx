import { Box, Text } from 'ink';
import { createContext, type ReactElement, use } from 'react';
import type { StyledLine } from '../src/pane/styled-line.js';
import { paintLine } from './text/paint.js';
import { createTheme } from './text/theme.js';

/** Provides the current theme to every `TextBlock`. */
export const ThemeContext = createContext(createTheme('indexed', {}, 'dark'));

interface TextBlockProps {
  lines: readonly StyledLine[];
  width: number;
  height?: number;
  /** The index of the highlighted line. */
  selected?: number;
}

/**
 * Draws a rectangle of styled text. It is the screen's only leaf component, and one Ink element however many lines
 * and styles it has, because Ink's cost for each frame grows with the number of elements.
 */
export function TextBlock({ lines, width, height = lines.length, selected }: TextBlockProps): ReactElement {
  const theme = use(ThemeContext);
  const rows = Array.from({ length: height }, (_, at) =>
    paintLine(lines[at] ?? [], { width, theme, selected: at === selected }),
  );
  return (
    <Box width={width} height={height} flexShrink={0}>
      <Text wrap="truncate">{rows.join('\n')}</Text>
    </Box>
  );
}
