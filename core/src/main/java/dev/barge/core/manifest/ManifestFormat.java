package dev.barge.core.manifest;

import com.fasterxml.jackson.core.JsonFactory;

/**
 * A manifest is JSON lines: a header, the files in the order of their names, and the totals. Users
 * keep manifests for years, so every version must stay readable.
 */
final class ManifestFormat {
  static final int VERSION = 1;
  static final String VERSION_FIELD = "bargeManifest";
  static final String TARGET = "target";
  static final String FILTERS = "filters";
  static final String COVERS = "covers";
  static final String NAMES = "names";
  static final String NAME = "name";
  static final String SIZE = "size";
  static final String CHECKSUM = "checksum";
  static final String FILES = "files";
  static final String BYTES = "bytes";

  static final JsonFactory JSON = new JsonFactory().setRootValueSeparator("\n");

  private ManifestFormat() {}
}
