// The types of the hand-built screens.

type Child = Node | string | number | null | undefined | false;

/** What a page gets from the bridge. `signal` aborts when the visitor leaves. */
interface Visit {
  param: string;
  query: URLSearchParams;
  signal: AbortSignal;
}
