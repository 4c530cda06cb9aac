// A tab that was discarded, or has come from another window, draws nothing and takes no input until it has been in front once.

/** The tabs whose next coming to the front is a flash's doing, and not the user's. */
const flashing = new Set<number>();

/** Brings a tab to the front and sends it back. Both calls go at once, so that no key of the user's falls between them. */
export async function flashTab(tabId: number): Promise<void> {
  const { windowId } = await chrome.tabs.get(tabId);
  const [front] = await chrome.tabs.query({ windowId, active: true });
  if (front?.id === undefined || front.id === tabId) return;
  const activate = (id: number) => {
    flashing.add(id);
    return chrome.tabs.update(id, { active: true }).catch((error: unknown) => {
      flashing.delete(id);
      throw error;
    });
  };
  await Promise.all([activate(tabId), activate(front.id)]);
}

/** Whether a tab has come to the front for a flash. Ask once for each such event. */
export function wasFlashed(tabId: number): boolean {
  return flashing.delete(tabId);
}
