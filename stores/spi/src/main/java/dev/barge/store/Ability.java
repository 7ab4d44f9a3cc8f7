package dev.barge.store;

/**
 * Something that only some stores do. A store implements the abilities that it has, and callers ask
 * with {@link Store#has}.
 *
 * <p>Where several callers would fall back in the same way, the ability has a static method that
 * takes any store.
 */
public sealed interface Ability
    permits Appending,
        AttributeAccess,
        BufferedWrites,
        BulkDelete,
        CoarseClock,
        ConditionalDelete,
        Delegating,
        Diagnostics,
        DiskAccess,
        FileIds,
        KeyAccess,
        Locality,
        Mounts,
        Renaming,
        SequentialReads,
        ServerSideCopy,
        SharedReads,
        SinglePutFallback,
        Snapshotting,
        Tagging,
        Trash,
        UncheckedReads,
        Views {}
