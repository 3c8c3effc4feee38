/** Spread this on whatever floats over the page. In Desktop on macOS, a click on it would otherwise drag the window. */
export const OVERLAY = { 'data-window-drag-exclude': '' }
