package port

// OpPickerTexts gives the picker's texts in the browser's language, by name. Only a host with an ExtensionID gets it.
const OpPickerTexts = "picker.texts"
