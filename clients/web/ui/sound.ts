// Sound effects, synthesised from sine waves and a little noise.

import { update } from "idb-keyval";
import { options } from "./options";

const VOLUME = 0.16;
// Milliseconds within which all tabs have heard of an occasion.
const ONE_OCCASION = 15_000;
// Semitones of a pentatonic scale, in which any notes sound well together.
const SCALE = [0, 2, 4, 7, 9];

/**
 * Each tune: seconds from note to note, seconds that a note rings, loudness, and its notes as
 * steps of the scale from middle C.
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
} satisfies Record<string, [number, number, number, number[]]>;

let context: AudioContext | undefined;

/** Builds a sound, and gives its source and the end of its chain. */
type Build = (audio: AudioContext) => [AudioScheduledSourceNode, AudioNode];

/** A browser lets a page start sound only from a tap or a key, so each one is used for that. */
export function unlockSoundOnInput() {
  function unlock() {
    if (!options.peek().sound || !window.AudioContext) return;
    context ??= new AudioContext();
    if (context.state !== "running") context.resume().catch(() => {});
  }
  for (const type of ["click", "touchend", "keydown"]) addEventListener(type, unlock, true);
}

/** Play a source through an envelope that fades over `length` seconds. */
function strike(build: Build, delay: number, length: number, loudness: number) {
  // A suspended context would save its notes up, and play them all at once.
  if (!options.peek().sound || context?.state !== "running") return;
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

function note(step: number, delay: number, length: number, loudness: number) {
  const octave = Math.floor(step / SCALE.length);
  const frequency = 261.63 * 2 ** (octave + SCALE[step - octave * SCALE.length] / 12);
  const build: Build = (audio) => {
    const tone = new OscillatorNode(audio, { frequency });
    return [tone, tone];
  };
  strike(build, delay, length, loudness);
}

export function sound(name: keyof typeof TUNES) {
  const [gap, length, loudness, steps] = TUNES[name];
  for (const [index, step] of steps.entries()) note(step, index * gap, length, loudness);
}

/** Call the player back, from one tab only, however many tabs hear of this `occasion`. */
export async function chime(occasion: string) {
  if (!options.peek().sound || context?.state !== "running") return;
  let isFirst = true;
  function claim(chimed: [string, number][] = []): [string, number][] {
    const recent = chimed.filter(([, at]) => Date.now() - at < ONE_OCCASION);
    isFirst = !recent.some(([each]) => each === occasion);
    return isFirst ? [...recent, [occasion, Date.now()]] : recent;
  }
  // Tabs take turns at IndexedDB, which they don't at localStorage. If it is blocked, all chime.
  try {
    await update("skippy.chimed", claim);
  } catch {
    isFirst = true;
  }
  if (isFirst) sound("call");
}

/** A card's soft slap, and then a rising note for each card that went home with it. */
export function soundCards(wentHome: number) {
  const build: Build = (audio) => {
    const buffer = audio.createBuffer(1, 4096, audio.sampleRate);
    buffer.getChannelData(0).set(Array.from({ length: 4096 }, () => Math.random() * 2 - 1));
    const noise = new AudioBufferSourceNode(audio, { buffer });
    return [noise, noise.connect(new BiquadFilterNode(audio, { frequency: 1800 }))];
  };
  strike(build, 0, 0.08, 0.9);
  for (let i = 0; i < Math.min(wentHome, 10); i++) note(7 + i, 0.05 + i * 0.055, 0.3, 0.35);
}
