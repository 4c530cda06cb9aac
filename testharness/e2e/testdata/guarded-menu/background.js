// The detour makes the menu arrive at any moment of an action.
chrome.runtime.onMessage.addListener((message, { tab }) => void chrome.tabs.sendMessage(tab.id, message));
