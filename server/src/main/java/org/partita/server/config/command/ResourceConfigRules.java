package org.partita.server.config.command;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.ConfigObject;
import org.partita.core.cluster.CustomResource;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.cluster.Server;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.mention.ResourceReference;
import org.partita.core.reservation.Reservation;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.resource.ResourceDef;
import org.partita.core.state.Actor;
import org.partita.core.state.ClusterState;
import org.partita.server.job.command.RequestReferenceValidator;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.Transaction;

/**
 * Validates custom resources. A resource's flags must suit its type, and neither can change while a job depends on the
 * resource.
 */
final class ResourceConfigRules implements ConfigRules<CustomResource> {

    @Override
    public CustomResource create(Transaction transaction, String name) {
        if (!name.matches("[A-Za-z][\\w-]{0,254}")) {
            throw ErrorCode.BAD_VALUE.because("a resource's name is a letter, then letters, digits, - and _");
        }
        Optional<ResourceDef> known = transaction.state().catalog().find(name);
        if (BuiltInResources.isFixed(name)
                || known.filter(def -> isCreated(transaction.state(), def.name()))
                        .isPresent()) {
            throw ErrorCode.DUPLICATE.refusal();
        }
        // A resource that replaces a built-in one starts with the built-in definition, because jobs and settings may
        // already use it.
        return known.map(CustomResource::fromBuiltIn).orElseGet(() -> new CustomResource(name, Settings.NONE));
    }

    private static boolean isCreated(ClusterState state, String name) {
        return state.find(ObjectKind.RESOURCE, name).isPresent();
    }

    @Override
    public List<String> check(Transaction transaction, CustomResource before, CustomResource after) {
        ClusterState state = transaction.state();
        refuseBuiltInIf(BuiltInResources.isFixed(after.name()), after);
        ResourceDef def = after.definition();
        if (def.isPooled() && !def.type().isNumeric()) {
            throw badFlagsRefusal("flag 'n', 'f', or 'q'", def, " which is type string, string_array, or boolean.");
        }
        if (def.isConsumedOnNodes() && !def.isHostLevel()) {
            throw badFlagsRefusal(
                    def.isConsumedOnFirstNodeOnly() ? "flag 'f' without 'h'" : "flag 'n' without 'h'", def, ".");
        }
        if (def.flags().contains("nf")) {
            throw badFlagsRefusal("both flags 'n' and 'f'", def, ".");
        }
        boolean retyped = def.type() != before.definition().type();
        if (!def.equals(before.definition())) {
            refuseIfJobsUse(state, after);
            refuseIfReferenced(state, after, reference -> retyped || !reference.isSatisfiedBy(def));
        }
        if (retyped) {
            objectsUsing(state, after).findFirst().ifPresent(object -> {
                throw busyRefusal(object, "unset it on " + object.name() + " first");
            });
        }
        return List.of();
    }

    @Override
    public List<String> prepareDelete(Transaction transaction, CustomResource resource, Actor actor) {
        ClusterState state = transaction.state();
        refuseBuiltInIf(!isCreated(state, resource.name()), resource);
        refuseIfJobsUse(state, resource);
        refuseIfReferenced(state, resource, reference -> true);
        for (ConfigObject object : objectsUsing(state, resource).toList()) {
            Settings settings = object.settings();
            for (Attribute<?> attribute : object.kind().table().all()) {
                if (attribute.shape().isByResource()) {
                    settings = settings.with(
                            attribute, settings.resources(attribute).without(resource.name()));
                }
            }
            transaction.put(object.with(settings), ChangeAction.CHANGED, actor);
        }
        return List.of();
    }

    private static void refuseBuiltInIf(boolean isBuiltIn, CustomResource resource) {
        if (isBuiltIn) {
            throw ErrorCode.INVALID_REQUEST.because(resource.name() + " is built in");
        }
    }

    private static void refuseIfJobsUse(ClusterState state, CustomResource resource) {
        if (state.jobs().stream()
                .anyMatch(
                        job -> RequestReferenceValidator.dependsOn(job.request(), resource.name(), state.catalog()))) {
            throw ErrorCode.RESOURCE_BUSY.refusal();
        }
        for (Reservation reservation : state.reservations().all()) {
            if (RequestReferenceValidator.dependsOn(reservation.request(), resource.name(), state.catalog())) {
                throw new Refusal(
                        ErrorCode.RESOURCE_BUSY, "Resource busy on reservation", reservation.queue() + " asks for it");
            }
        }
    }

    /**
     * The change is refused because dropping the reference instead would alter a policy, or open nodes that an access
     * rule restricts.
     */
    private static void refuseIfReferenced(
            ClusterState state, CustomResource resource, Predicate<ResourceReference> wouldBreak) {
        List<ConfigObject> objects = Stream.of(
                        ObjectKind.SERVER, ObjectKind.SCHED, ObjectKind.QUEUE, ObjectKind.ACCESS, ObjectKind.BUDGET)
                .flatMap(kind -> state.all(kind).stream())
                .toList();
        for (ConfigObject object : objects) {
            for (ResourceReference reference : ResourceReference.allIn(object).toList()) {
                if (reference.name().equalsIgnoreCase(resource.name()) && wouldBreak.test(reference)) {
                    throw busyRefusal(object, reference.attribute().name() + " of " + object.name() + " names it");
                }
            }
            if (ResourceDefaultsValidator.referencesResource(
                    resource.name(), object.settings().resources(Server.RESOURCES_DEFAULT), state.catalog())) {
                throw busyRefusal(object, "resources_default of " + object.name() + " names it");
            }
        }
    }

    private static Refusal busyRefusal(ConfigObject object, String hint) {
        return new Refusal(
                ErrorCode.RESOURCE_BUSY, "Resource busy on " + object.kind().keyword(), hint);
    }

    private static Stream<ConfigObject> objectsUsing(ClusterState state, CustomResource resource) {
        return Stream.of(ObjectKind.SERVER, ObjectKind.SCHED, ObjectKind.QUEUE, ObjectKind.NODE)
                .flatMap(kind -> state.all(kind).stream())
                .filter(object -> object.settings().usesResource(resource.name()));
    }

    private static Refusal badFlagsRefusal(String what, ResourceDef def, String ending) {
        String line = "Erroneous to have " + what + " on resource \"" + def.name() + "\"" + ending;
        return new Refusal(ErrorCode.BAD_VALUE, line, null);
    }
}
