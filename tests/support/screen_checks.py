"""Finds on any screen the text that is not from the catalogue, and layout that breaks.

Give `visit` the option `language=PSEUDO`, go to a screen, and call `check_screen`.
"""

PSEUDO = "ar-XB"
SIZES = ((360, 640), (844, 390), (1920, 1080))

# The made-up language has no letter from A to Z. People's text is isolated or in a `bdi`, and
# codes and cards are marked translate="no".
_FIND_ENGLISH = r"""() => {
    const isEnglish = text => /[a-z]/i.test((text ?? '').replace(/\u2068[^\u2069]*\u2069/g, ''));
    const found = [document.title];
    for (const element of document.body.querySelectorAll(':not(script, noscript, svg *)')) {
        if (!element.closest('select') && !element.getClientRects().length) continue;
        found.push(...['aria-label', 'title', 'alt'].map(name => element.getAttribute(name)));
        if (element.closest('bdi, textarea, [translate=no]')) continue;
        found.push(element.getAttribute('placeholder'));
        for (const part of ['::before', '::after'])
            found.push(/^"(.*)"$/.exec(getComputedStyle(element, part).content)?.[1]);
        for (const node of element.childNodes) if (node instanceof Text) found.push(node.data);
    }
    return [...new Set(found.filter(isEnglish))];
}"""
# Text may be cut short with an ellipsis or scroll in a box of its own, and nothing else.
# A resize takes three frames: the banners are measured, room is made, and the board follows.
_FIND_OVERFLOW = r"""async () => {
    for (const _ of 'abc') await new Promise(requestAnimationFrame);
    const root = document.documentElement, found = [];
    if (root.scrollWidth > root.clientWidth) found.push('the page scrolls sideways');
    const BOXES = '.button, .panel, .felt, .offer, .notice, .figure, .message-line, dialog';
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
        const node = texts.currentNode, range = new Range();
        if (!node.data.trim() || node.parentElement.closest('.board, .cards, option')) continue;
        range.selectNode(node);
        const text = range.getBoundingClientRect();
        for (let box = node.parentElement; text.width && box; box = box.parentElement) {
            const {textOverflow, overflowX, clipPath} = getComputedStyle(box);
            if (textOverflow === 'ellipsis' || clipPath !== 'none') break;
            const scrolls = ['auto', 'scroll'].includes(overflowX);
            if (scrolls && !box.matches(BOXES)) break;
            if (!box.matches(BOXES) && overflowX === 'visible') continue;
            const {left, right, top, bottom} = box.getBoundingClientRect();
            const beside = Math.max(left - text.left, text.right - right);
            const beyond = scrolls ? 0 : Math.max(top - text.top, text.bottom - bottom);
            if (beside > 1 || beyond > 4) found.push(`"${node.data}" leaves .${box.className}`);
            if (scrolls) break;
        }
    }
    return found;
}"""
_FIND_COVERED_CARDS = """() => {
    const boxes = selector => [...document.querySelectorAll(selector)]
        .filter(one => getComputedStyle(one).visibility === 'visible')
        .map(one => [one, one.getBoundingClientRect()]);
    const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
    const places = boxes('.table .place');
    return boxes('.notice:not(dialog *), .rivals, .figures, .tools, .refused')
        .flatMap(([cover, box]) => places
        .filter(([, place]) => meet(box, place))
        .map(([place]) => `.${cover.className} covers ${place.dataset.place}`));
}"""


async def screen_faults(page, sizes=SIZES):
    """What is wrong with the screen as it is now, at each size. The window gets its own back."""
    assert await page.locator("html").get_attribute("lang") == PSEUDO
    faults = [f"not from the catalogue: {text!r}" for text in await page.evaluate(_FIND_ENGLISH)]
    own = page.viewport_size
    for width, height in sizes:
        await page.set_viewport_size({"width": width, "height": height})
        found = await page.evaluate(_FIND_OVERFLOW) + await page.evaluate(_FIND_COVERED_CARDS)
        faults += [f"at {width}×{height}, {fault}" for fault in found]
    await page.set_viewport_size(own)
    return faults


async def check_screen(page, sizes=SIZES):
    faults = await screen_faults(page, sizes)
    assert not faults, "\n".join(faults)
