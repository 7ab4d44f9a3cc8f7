/** Oracle Cloud Object Storage, by its native API. */
@NullMarked
package dev.barge.store.oci;

import org.jspecify.annotations.NullMarked;
