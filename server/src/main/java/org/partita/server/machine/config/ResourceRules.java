package org.partita.server.machine.config;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Configured;
import org.partita.core.cluster.CustomResource;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.Server;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.mention.Mention;
import org.partita.core.resource.BuiltIn;
import org.partita.core.resource.ResourceDef;
import org.partita.core.state.ClusterState;
import org.partita.server.machine.Action;
import org.partita.server.machine.Step;
import org.partita.server.machine.job.NamedResources;

/** A resource's flags must suit its type, and neither changes while a job depends on them. */
final class ResourceRules implements Rules<CustomResource> {
    @Override
    public Class<CustomResource> type() {
        return CustomResource.class;
    }

    @Override
    public CustomResource create(Step step, String name) {
        if (!name.matches("[A-Za-z][\\w-]{0,254}")) {
            throw ErrorCode.BAD_VALUE.because("a resource's name is a letter, then letters, digits, - and _");
        }
        Optional<ResourceDef> known = step.state().catalog().find(name);
        if (BuiltIn.includes(name)
                || known.filter(def -> isCreated(step.state(), def.name())).isPresent()) {
            throw ErrorCode.DUPLICATE.refusal();
        }
        // One that takes the place of a built-in one starts as that is, since jobs and settings may use it already.
        return known.map(CustomResource::describing).orElseGet(() -> new CustomResource(name, Settings.NONE));
    }

    private static boolean isCreated(ClusterState state, String name) {
        return state.find(Kind.RESOURCE, name).isPresent();
    }

    @Override
    public Refusal unknown(ClusterState state, String name) {
        return ErrorCode.UNKNOWN_RESOURCE.refusal();
    }

    @Override
    public List<String> check(Step step, CustomResource before, CustomResource after) {
        refuseBuiltInIf(BuiltIn.includes(after.name()), after);
        ResourceDef def = after.definition();
        if (def.isPooled() && !def.type().isNumeric()) {
            throw erroneous("flag 'n', 'f', or 'q'", def, " which is type string, string_array, or boolean.");
        }
        if (def.isConsumedOnNodes() && !def.isHostLevel()) {
            throw erroneous(
                    def.isConsumedOnFirstNodeOnly() ? "flag 'f' without 'h'" : "flag 'n' without 'h'", def, ".");
        }
        if (def.flags().contains("nf")) {
            throw erroneous("both flags 'n' and 'f'", def, ".");
        }
        if (!def.equals(before.definition())) {
            refuseIfJobsUse(step.state(), after);
            refuseIfMentioned(
                    step.state(),
                    after,
                    mention -> def.type() != before.definition().type() || !mention.isServedBy(def));
        }
        if (def.type() != before.definition().type()) {
            users(step.state(), after).findFirst().ifPresent(user -> {
                throw busy(user, "unset it on " + user.name() + " first");
            });
        }
        return List.of();
    }

    @Override
    public List<String> prepareDelete(Step step, CustomResource resource, String actor) {
        refuseBuiltInIf(!isCreated(step.state(), resource.name()), resource);
        refuseIfJobsUse(step.state(), resource);
        refuseIfMentioned(step.state(), resource, mention -> true);
        for (Configured user : users(step.state(), resource).toList()) {
            Settings settings = user.settings();
            for (Attribute<?> attribute : user.kind().table().all()) {
                if (attribute.shape().isByResource()) {
                    settings = settings.with(
                            attribute, settings.resources(attribute).without(resource.name()));
                }
            }
            step.put(user.with(settings), Action.CHANGED, actor);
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
                .anyMatch(job -> NamedResources.dependsOn(job.request(), resource.name(), state.catalog()))) {
            throw ErrorCode.RESOURCE_BUSY.refusal();
        }
        state.reservations().all().stream()
                .filter(reservation ->
                        NamedResources.dependsOn(reservation.request(), resource.name(), state.catalog()))
                .findFirst()
                .ifPresent(reservation -> {
                    throw new Refusal(
                            ErrorCode.RESOURCE_BUSY,
                            "Resource busy on reservation",
                            reservation.queue() + " asks for it");
                });
    }

    /** Dropping the name instead would change a policy, or open nodes that an access rule keeps. */
    private static void refuseIfMentioned(ClusterState state, CustomResource resource, Predicate<Mention> harmed) {
        List<Configured> objects = Stream.of(Kind.SERVER, Kind.SCHED, Kind.QUEUE, Kind.ACCESS, Kind.BUDGET)
                .flatMap(kind -> state.all(kind).stream())
                .toList();
        for (Configured object : objects) {
            Mention.in(object)
                    .filter(mention -> mention.name().equalsIgnoreCase(resource.name()) && harmed.test(mention))
                    .findFirst()
                    .ifPresent(mention -> {
                        throw busy(object, mention.attribute().name() + " of " + object.name() + " names it");
                    });
            if (Defaults.name(
                    resource.name(), object.settings().resources(Server.RESOURCES_DEFAULT), state.catalog())) {
                throw busy(object, "resources_default of " + object.name() + " names it");
            }
        }
    }

    private static Refusal busy(Configured user, String hint) {
        return new Refusal(
                ErrorCode.RESOURCE_BUSY, "Resource busy on " + user.kind().word(), hint);
    }

    private static Stream<Configured> users(ClusterState state, CustomResource resource) {
        return Stream.of(Kind.SERVER, Kind.SCHED, Kind.QUEUE, Kind.NODE)
                .flatMap(kind -> state.all(kind).stream())
                .filter(object -> object.settings().uses(resource.name()));
    }

    private static Refusal erroneous(String what, ResourceDef def, String ending) {
        String line = "Erroneous to have " + what + " on resource \"" + def.name() + "\"" + ending;
        return new Refusal(ErrorCode.BAD_VALUE, line, null);
    }
}
