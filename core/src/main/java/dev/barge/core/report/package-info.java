/** What a job tells of its files. */
@NullMarked
package dev.barge.core.report;

import org.jspecify.annotations.NullMarked;
