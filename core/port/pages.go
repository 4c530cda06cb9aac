package port

// OpChanged has the extension's open pages read again. Only a host with an ExtensionID gets it.
const OpChanged = "pages.changed"
