// The icons on buttons, as inline SVG.

const PATHS = {
  undo: "M9 14 4 9l5-5M4 9h10a6 6 0 0 1 0 12h-3",
  home: "M5 3h14M12 21V8m-6 6 6-6 6 6",
  hint: "M10 21h4m-5-4v-2a6.5 6.5 0 1 1 6 0v2z",
  flag: "M5 21V4h13l-3 4.5 3 4.5H5",
  plus: "M12 5v14M5 12h14",
  help: "M9 9a3 3 0 1 1 4.5 2.6c-1 .6-1.5 1.2-1.5 2.4m0 3.5v.1M12 2a10 10 0 1 0 .01 0",
  options: "M4 7h9m4 0h3M4 17h3m4 0h9M15 4v6M9 14v6",
  close: "m6 6 12 12M18 6 6 18",
  chat: "M4 4h16v12H10l-6 5z",
  eye: "M2 12q10-14 20 0-10 14-20 0m10-2.5a2.5 2.5 0 1 0 .01 0",
  report: "M12 2.5 4 5.5V12q0 6.5 8 9.5 8-3 8-9.5V5.5zM12 7.5v5m0 3.5v.1",
  link: "m9 15 6-6m-4-3 1-1a5 5 0 0 1 7 7l-1 1m-5 5-1 1a5 5 0 0 1-7-7l1-1",
  crown: "M4 18 3 7l5 4 4-6 4 6 5-4-1 11z",
  play: "M7 4v16l13-8z",
  pause: "M8 5v14m8-14v14",
  back: "m15 5-7 7 7 7",
  forward: "m9 5 7 7-7 7",
  down: "m5 9 7 7 7-7",
  share: "M12 15V3M8 7l4-4 4 4M8 11H5v10h14V11h-3",
  download: "M12 3v12m-5-5 5 5 5-5M5 21h14",
  grid: "M4 4h6v6H4zm10 0h6v6h-6zM4 14h6v6H4zm10 0h6v6h-6z",
  day: "M4 6h16v15H4zm0 5h16M8 3v5m8-5v5",
  podium: "M9 21V4h6v17M3 21V10h6m6 4h6v7H3",
  person: "M12 3a4.5 4.5 0 1 0 .01 0M4 21q0-6 8-6t8 6",
  rewind: "M11 6 4 12l7 6zm9 0-7 6 7 6z",
  scales: "M12 4v16m-4 0h8M5 7h14M2 15l3-8 3 8q-3 3-6 0m14 0 3-8 3 8q-3 3-6 0",
  surging: "M14 2 4 14h7l-1 8 10-12h-7z",
  trouble: "M12 3 2 21h20zm0 7v4m0 3.5v.1",
  closing: "M2 2h7v5h5V2h5v5h4v5h-4v5h-5v-5H9v5H4v6H2zm2 5v5h5V7zm10 0v5h5V7z",
  pointer: "m5 3 15 8-7 2-3 7zm8 10 6 7",
};

export type IconName = keyof typeof PATHS;

export const Icon = ({ name }: { name: IconName }) => (
  <svg class={`icon icon-${name}`} viewBox="0 0 24 24" aria-hidden="true">
    <path d={PATHS[name]} />
  </svg>
);
