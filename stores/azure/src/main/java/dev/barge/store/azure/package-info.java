/** Azure Blob Storage and Data Lake Storage Gen2, both through the Blob API. */
@NullMarked
package dev.barge.store.azure;

import org.jspecify.annotations.NullMarked;
