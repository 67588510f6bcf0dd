"""The worked edition: the solved course as a static site."""
