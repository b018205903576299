// Sound effects, synthesised from sine waves and a little noise.

import { preferences } from "./preferences.js";

const VOLUME = 0.16;
// Semitones of a pentatonic scale, in which any notes sound well together.
const SCALE = [0, 2, 4, 7, 9];

/**
 * Each tune: seconds from note to note, seconds that a note rings, loudness, and its notes as
 * steps of the scale from middle C.
 * @satisfies {Record<string, [number, number, number, number[]]>}
 */
const TUNES = {
  refused: [0.07, 0.1, 0.6, [-1, -2]],
  tick: [0, 0.18, 0.7, [5]],
  go: [0.03, 0.6, 0.6, [5, 8, 10]],
  call: [0.16, 0.7, 1.3, [8, 10, 12, 8, 10, 12]],
  ahead: [0.09, 0.3, 0.5, [7, 10]],
  behind: [0.11, 0.3, 0.5, [4, 2]],
  rivalFinished: [0.14, 0.6, 0.6, [8, 7, 5]],
  chat: [0.06, 0.14, 0.35, [11, 13]],
  won: [0.1, 0.8, 0.7, [5, 7, 8, 10, 12, 15]],
};

/** @type {AudioContext | undefined} */
let context;

// A browser lets a page start sound only from a click or a key.
for (const type of ["click", "pointerup", "keyup"]) {
  addEventListener(type, () => {
    if (!preferences.sound || !window.AudioContext) return;
    if (!context) context = new AudioContext();
    else if (context.state !== "running") context.resume().catch(() => {});
  });
}

/**
 * Play a source through an envelope that fades over `length` seconds.
 * @param {(audio: AudioContext) => [AudioScheduledSourceNode, AudioNode]} build gives the source
 *   and the end of its chain
 * @param {number} delay
 * @param {number} length
 * @param {number} loudness
 */
function strike(build, delay, length, loudness) {
  // A suspended context would save its notes up, and play them all at once.
  if (!preferences.sound || context?.state !== "running") return;
  const at = context.currentTime + delay;
  const [source, end] = build(context);
  const envelope = new GainNode(context, { gain: 0 });
  envelope.gain
    .setValueAtTime(0, at)
    .linearRampToValueAtTime(VOLUME * loudness, at + 0.005)
    .exponentialRampToValueAtTime(0.0001, at + length);
  end.connect(envelope).connect(context.destination);
  source.start(at);
  source.stop(at + length);
}

/** @type {(step: number, delay: number, length: number, loudness: number) => void} */
function note(step, delay, length, loudness) {
  const octave = Math.floor(step / SCALE.length);
  const frequency = 261.63 * 2 ** (octave + SCALE[step - octave * SCALE.length] / 12);
  /** @type {Parameters<typeof strike>[0]} */
  const build = (audio) => {
    const tone = new OscillatorNode(audio, { frequency });
    return [tone, tone];
  };
  strike(build, delay, length, loudness);
}

/** @param {keyof typeof TUNES} name */
export function sound(name) {
  const [gap, length, loudness, steps] = TUNES[name];
  for (const [index, step] of steps.entries()) note(step, index * gap, length, loudness);
}

/**
 * A card's soft slap, and then a rising note for each card that went home with it.
 * @param {number} wentHome
 */
export function soundCards(wentHome) {
  /** @type {Parameters<typeof strike>[0]} */
  const build = (audio) => {
    const buffer = audio.createBuffer(1, 4096, audio.sampleRate);
    buffer.getChannelData(0).set(Array.from({ length: 4096 }, () => Math.random() * 2 - 1));
    const noise = new AudioBufferSourceNode(audio, { buffer });
    return [noise, noise.connect(new BiquadFilterNode(audio, { frequency: 1800 }))];
  };
  strike(build, 0, 0.08, 0.9);
  for (let i = 0; i < Math.min(wentHome, 10); i++) note(7 + i, 0.05 + i * 0.055, 0.3, 0.35);
}
