/** What a job tells of itself, while it runs and afterwards. */
@NullMarked
package dev.barge.core.report;

import org.jspecify.annotations.NullMarked;
