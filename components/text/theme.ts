import { memoizeLast } from '../../src/base/memoize.js';
import type { TextBackground, TextTone } from '../../src/pane/styled-line.js';

export type Rgb = [red: number, green: number, blue: number];

/** A color's index in the 256-color palette, and its exact value. */
type Shade = [indexed: number, ...Rgb];

/** The colors that the terminal has reported. Many terminals never reply. */
export type TerminalColors = Partial<Record<'background' | 'red' | 'green', Rgb>>;

/** The background to assume if the terminal does not report its own. */
export type AssumedBackground = 'dark' | 'light';

/** What the terminal supports: no color, the 256-color palette, or 24-bit color. */
export type ColorDepth = 'none' | 'indexed' | 'rgb';

/** The SGR escape parameters for each text tone and background. */
export interface Theme {
  tones: Partial<Record<TextTone, string>>;
  backgrounds: Readonly<Record<TextBackground, string>>;
  /** The tones of text on each background. Text on a background that has none loses its color. */
  tonesOnBackground: Partial<Record<TextBackground, Theme['tones']>>;
}

/** Creates the theme. Text uses the 16 named colors. Backgrounds are tints of the terminal's own, if that is known. */
export const createTheme = memoizeLast(
  (depth: ColorDepth, colors: TerminalColors, assumed: AssumedBackground): Theme => {
    const { background, red = DEFAULT_RED, green = DEFAULT_GREEN } = colors;
    if (depth === 'none') return MONOCHROME_THEME;
    if (!background) return createFixedTheme(depth, assumed);
    const isLight = 0.299 * background[0] + 0.587 * background[1] + 0.114 * background[2] > 128;
    // Yellow is hard to read on white, and dark blue on black.
    const tones = { ...NAMED_TONES, ...(isLight ? LIGHT_BACKGROUND_TONES : { name: '94' }) };
    const tint = (color: Rgb, ratio: number, indexed: number): string => {
      if (depth === 'indexed') return `48;5;${indexed}`;
      const mixed = background.map((channel, at) => Math.round(channel + ratio * ((color[at] ?? 0) - channel)));
      return `48;2;${mixed.join(';')}`;
    };
    const cursor = isLight ? tint([0, 0, 0], 0.13, 254) : tint([255, 255, 255], 0.13, 237);
    // The palette's dark green and red are too strong for the named colors to stand out on them.
    if (depth === 'indexed' && !isLight) {
      const { backgrounds, tonesOnBackground } = createFixedTheme(depth, 'dark');
      return {
        tones,
        backgrounds: { ...backgrounds, cursor },
        tonesOnBackground: { ...tonesOnBackground, cursor: tones },
      };
    }
    // A changed word has no dim text, which would vanish on its stronger shade.
    const wordTones = { ...tones, comment: undefined };
    return {
      tones,
      backgrounds: {
        cursor,
        added: tint(saturate(green), 0.13, 194),
        removed: tint(saturate(red), isLight ? 0.1 : 0.17, 224),
        addedWord: tint(saturate(green), 0.34, 157),
        removedWord: tint(saturate(red), isLight ? 0.28 : 0.45, 217),
        searchMatch: SEARCH_MATCH,
      },
      tonesOnBackground: { cursor: tones, added: tones, removed: tones, addedWord: wordTones, removedWord: wordTones },
    };
  },
);

/** Creates the theme for an unreported background. Changed lines set both their colors, in case the assumption is wrong. */
function createFixedTheme(depth: ColorDepth, assumed: AssumedBackground): Theme {
  const isLight = assumed === 'light';
  const shade = (dark: Shade, light: Shade): string => {
    const [indexed, ...rgb] = isLight ? light : dark;
    return `${depth === 'rgb' ? `48;2;${rgb.join(';')}` : `48;5;${indexed}`};38;5;${isLight ? 234 : 255}`;
  };
  const tones = isLight ? TONES_ON_LIGHT_SHADES : TONES_ON_DARK_SHADES;
  return {
    tones: isLight ? { ...NAMED_TONES, ...LIGHT_BACKGROUND_TONES } : NAMED_TONES,
    backgrounds: {
      cursor: '7',
      added: shade([22, 16, 56, 30], [194, 222, 250, 228]),
      removed: shade([52, 72, 22, 26], [224, 252, 230, 230]),
      addedWord: shade([28, 22, 106, 48], [157, 168, 243, 184]),
      removedWord: shade([124, 140, 34, 40], [217, 245, 184, 184]),
      searchMatch: SEARCH_MATCH,
    },
    tonesOnBackground: { added: tones, removed: tones, addedWord: tones, removedWord: tones },
  };
}

/** Removes the gray from a color. A pastel palette would otherwise give tints that are hard to tell apart. */
function saturate(color: Rgb): Rgb {
  const [min, max] = [Math.min(...color), Math.max(...color)];
  return color.map((channel) => (SATURATED_BRIGHTNESS * (channel - min)) / Math.max(1, max - min)) as Rgb;
}

const SATURATED_BRIGHTNESS = 220;
const SEARCH_MATCH = '7;33';
const DEFAULT_RED: Rgb = [230, 70, 70];
const DEFAULT_GREEN: Rgb = [50, 180, 80];
const LIGHT_BACKGROUND_TONES = { name: '34', map: '34', constant: '31', match: '1;4' };

const MONOCHROME_THEME: Theme = {
  tones: { dim: '2', bad: '1', match: '1;4', comment: '2', heading: '1', strong: '1', emphasis: '3', link: '4' },
  backgrounds: { cursor: '7', added: '1', removed: '2', addedWord: '1;4', removedWord: '2;4', searchMatch: '7' },
  tonesOnBackground: {},
};

const NAMED_TONES: Theme['tones'] = {
  ...MONOCHROME_THEME.tones,
  ...{ accent: '36', whole: '32', map: '33', tree: '36', good: '32', warn: '33', bad: '31', agent: '35' },
  ...{ match: '1;4;33', keyword: '35', string: '32', constant: '33', name: '36', type: '36', heading: '1;36' },
};

/** Light versions of the named colors, from the fixed part of the palette. */
const TONES_ON_DARK_SHADES: Theme['tones'] = {
  ...MONOCHROME_THEME.tones,
  ...{ keyword: '38;5;219', string: '38;5;193', constant: '38;5;222', name: '38;5;153', type: '38;5;123' },
  ...{ comment: '38;5;250', dim: '38;5;250', heading: '1;38;5;123', accent: '38;5;123' },
  ...{ good: '38;5;120', whole: '38;5;120', bad: '38;5;210' },
};

/** Dark versions of the named colors, likewise. */
const TONES_ON_LIGHT_SHADES: Theme['tones'] = {
  ...MONOCHROME_THEME.tones,
  ...{ keyword: '38;5;91', string: '38;5;22', constant: '38;5;124', name: '38;5;25', type: '38;5;23' },
  ...{ comment: '38;5;240', dim: '38;5;240', heading: '1;38;5;23', accent: '38;5;23' },
  ...{ good: '38;5;28', whole: '38;5;28', bad: '38;5;160' },
};
