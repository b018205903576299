// The address of the server's front page, which a proxy may put under a sub-path.

// The base is relative, and would shift with every pushState.
export const BASE = document.baseURI;
document.querySelector("base")?.setAttribute("href", BASE);
