"""A script for every page under test, so that neither chance nor a busy machine changes a test."""

# The client makes up a newcomer's name with `Math.random`, and a name's width changes the layout.
_FIXED_DICE = """
let dice = 20260617;
Math.random = () => (dice = dice * 48271 % 2147483647) / 2147483647;
"""
# A stall between the events of a tap or a double click would make it a long press or two clicks.
_QUICK_HANDS = """
const began = {};
const backdate = (event, type) => Object.defineProperty(event, 'timeStamp', {value: began[type]});
addEventListener('pointerup', event => backdate(event, 'pointerdown'), true);
for (const type of ['pointerdown', 'mousedown', 'click']) addEventListener(type, event => {
    if (event.detail > 1) backdate(event, type);
    else began[type] = event.timeStamp;
}, true);
"""
# Playwright checks its aim only as the mouse goes down. If news then moved the control before the
# mouse came up, the click would be lost without a word.
_STEADY_AIM = """
addEventListener('pointerdown', ({isTrusted, pointerType, pointerId, target}) => {
    if (isTrusted && pointerType === 'mouse')
        target.closest('button, a, [type=checkbox]')?.setPointerCapture(pointerId);
}, true);
"""
# Keeps a copy of each thing that shows only for a few seconds, which a stalled test would miss.
_GLIMPSES = """
window.glimpsed = new Map();
new MutationObserver(() => {
    for (const passing of document.querySelectorAll('.notice, .countdown, .reacted')) {
        const whole = passing.closest('.rival') ?? passing, key = whole.outerHTML;
        if (!glimpsed.has(key) && passing.checkVisibility({visibilityProperty: true}))
            glimpsed.set(key, whole.cloneNode(true));
    }
}).observe(document, {childList: true, characterData: true, subtree: true});
"""

STEADY_PAGE = f"(() => {{{_FIXED_DICE}{_QUICK_HANDS}{_STEADY_AIM}{_GLIMPSES}}})()"
HAS_GLIMPSED = """([selector, pattern]) => [...glimpsed.values()].some(
    copy => copy.matches(selector) && new RegExp(pattern).test(copy.textContent))"""
