/**
 * Google Cloud Storage. The JSON API lists, writes, copies and deletes; the XML API reads, and
 * uploads in parts. Google's library gets the access tokens.
 */
@NullMarked
package dev.barge.store.gcs;

import org.jspecify.annotations.NullMarked;
