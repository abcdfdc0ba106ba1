#include "script/operations.h"

#include "level/volume.h"
#include "script/vm.h"

#define LN_2 0.6931471805599453
#define NEARLY 0.0001f // for ~=

enum {
    SERIES_TERMS = 18
};

double ke_exp(double x) {
    if (!(fabs(x) < 200)) { // far past what a float holds
        return x < 0 ? 0 : INFINITY;
    }
    double halvings = floor(x / LN_2 + 0.5), rest = x - halvings * LN_2, sum = 1;
    for (int i = SERIES_TERMS; i > 0; i--) {
        sum = 1 + sum * rest / i;
    }
    return ldexp(sum, (int)halvings);
}

double ke_log_e(double x) {
    if (!(x > 0)) {
        return -INFINITY;
    }
    int exponent;
    double fraction = frexp(x, &exponent), sum = 0;
    if (fraction < 0.75) {
        fraction *= 2;
        exponent--;
    }
    double t = (fraction - 1) / (fraction + 1);
    for (int i = SERIES_TERMS; i >= 0; i--) {
        sum = 1.0 / (2 * i + 1) + sum * t * t;
    }
    return 2 * t * sum + exponent * LN_2;
}

static float power(float base, float exponent) {
    if (exponent == 0 || (base < 0 && exponent != floorf(exponent))) {
        return exponent == 0 ? 1 : NAN;
    }
    float size = (float)ke_exp(exponent * ke_log_e(fabsf(base)));
    return base < 0 && fmodf(exponent, 2) != 0 ? -size : size;
}

static ke_rotator add_rotators(ke_rotator a, ke_rotator b, uint32_t sign) {
    return (ke_rotator){(int32_t)(a.pitch + sign * b.pitch), (int32_t)(a.yaw + sign * b.yaw),
                        (int32_t)(a.roll + sign * b.roll)};
}

static ke_rotator scale_rotator(ke_rotator r, float by, float over) {
    return over == 0 ? (ke_rotator){0}
                     : (ke_rotator){ke_truncate((float)r.pitch * by / over),
                                    ke_truncate((float)r.yaw * by / over),
                                    ke_truncate((float)r.roll * by / over)};
}

static int compare(ke_vm *vm, const char *a, const char *b) {
    ke_charge_items(vm, ke_span_of(a).length);
    return strcmp(ke_span_of(a).chars, ke_span_of(b).chars);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define OPERATION(name, result_type, checked, left_type, right_type, value)                        \
    static void name(ke_vm *vm, void *result, const void *left, const void *right) {               \
        left_type a = *(left_type const *)left;                                                    \
        right_type b = *(right_type const *)right;                                                 \
        (void)b;                                                                                   \
        *(result_type *)result = (value);                                                          \
        ke_vm_make_finite(vm, ke_basic_type(checked), result);                                     \
    }
// NOLINTEND(bugprone-macro-parentheses)

OPERATION(raise_float, float, KE_FLOAT, float, float, power(a, b))
OPERATION(float_remainder, float, KE_FLOAT, float, float, fmodf(a, b))
OPERATION(negate_float, float, KE_FLOAT, float, float, -a)
OPERATION(is_near, bool, KE_BOOL, float, float, fabsf(a - b) < NEARLY)
OPERATION(negate_int, uint32_t, KE_INT, uint32_t, uint32_t, 0 - a)
OPERATION(complement, uint32_t, KE_INT, uint32_t, uint32_t, ~a)
OPERATION(is_clockwise, bool, KE_BOOL, uint32_t, uint32_t, (int16_t)(a - b) > 0)
OPERATION(differs, bool, KE_BOOL, bool, bool, a != b)
OPERATION(negate_vector, kp_vec3, KE_VECTOR, kp_vec3, kp_vec3, kp_neg(a))
OPERATION(multiply_vectors, kp_vec3, KE_VECTOR, kp_vec3, kp_vec3, kp_mul(a, b))
OPERATION(divide_vector, kp_vec3, KE_VECTOR, kp_vec3, float, kp_v3(a.x / b, a.y / b, a.z / b))
OPERATION(rotate, kp_vec3, KE_VECTOR, kp_vec3, ke_rotator, kp_rotate(ke_rotator_to_quat(b), a))
OPERATION(unrotate, kp_vec3, KE_VECTOR, kp_vec3, ke_rotator, kp_unrotate(ke_rotator_to_quat(b), a))
OPERATION(rotator_sum, ke_rotator, KE_ROTATOR, ke_rotator, ke_rotator, add_rotators(a, b, 1))
OPERATION(rotator_difference, ke_rotator, KE_ROTATOR, ke_rotator, ke_rotator,
          add_rotators(a, b, UINT32_MAX))
OPERATION(rotator_product, ke_rotator, KE_ROTATOR, ke_rotator, float, scale_rotator(a, b, 1))
OPERATION(rotator_quotient, ke_rotator, KE_ROTATOR, ke_rotator, float, scale_rotator(a, 1, b))
OPERATION(text_is_less, bool, KE_BOOL, char *, char *, compare(vm, a, b) < 0)
OPERATION(text_is_at_most, bool, KE_BOOL, char *, char *, compare(vm, a, b) <= 0)
OPERATION(text_is_like, bool, KE_BOOL, char *, char *,
          ke_charge_items(vm, ke_span_of(a).length) && ke_span_equal(ke_span_of(a), ke_span_of(b)))

static void join_with(ke_vm *vm, void *result, const void *left, const char *between,
                      const void *right) {
    ke_text text = {0};
    ke_text_add_span(&text, ke_string_at(left));
    ke_text_add(&text, between);
    ke_text_add_span(&text, ke_string_at(right));
    ke_vm_set_text(vm, result, ke_span_of(text.chars));
    ke_text_free(&text);
}

static void join(ke_vm *vm, void *result, const void *left, const void *right) {
    join_with(vm, result, left, "", right);
}

static void join_spaced(ke_vm *vm, void *result, const void *left, const void *right) {
    join_with(vm, result, left, " ", right);
}

static void remove_text(ke_vm *vm, void *result, const void *left, const void *right) {
    ke_vm_replace(vm, result, ke_string_at(left), ke_string_at(right), ke_span_of(""), true);
}

#define DIRECT(symbol, left, right, result, op, flags)                                             \
    {                                                                                              \
        symbol, KE_##left, KE_##right, KE_##result, KE_OP_##op, flags, {                           \
            NULL                                                                                   \
        }                                                                                          \
    }
#define CALLED(symbol, left, right, result, run, flags)                                            \
    {                                                                                              \
        symbol, KE_##left, KE_##right, KE_##result, KE_OP_OPERATE, flags, {                        \
            run                                                                                    \
        }                                                                                          \
    }
#define KE_NOTHING 0
#define ARITHMETIC(type)                                                                           \
    DIRECT("+", type, type, type, ADD_##type, 0),                                                  \
        DIRECT("-", type, type, type, SUBTRACT_##type, 0),                                         \
        DIRECT("*", type, type, type, MULTIPLY_##type, 0),                                         \
        DIRECT("/", type, type, type, DIVIDE_##type, 0),                                           \
        DIRECT("<", type, type, BOOL, LESS_##type, 0),                                             \
        DIRECT(">", type, type, BOOL, LESS_##type, KE_SWAPS),                                      \
        DIRECT("<=", type, type, BOOL, AT_MOST_##type, 0),                                         \
        DIRECT(">=", type, type, BOOL, AT_MOST_##type, KE_SWAPS),                                  \
        DIRECT("==", type, type, BOOL, EQUAL_##type, 0),                                           \
        DIRECT("!=", type, type, BOOL, UNEQUAL_##type, 0)

const ke_overload ke_overloads[] = {ARITHMETIC(INT),
                                    ARITHMETIC(FLOAT),
                                    DIRECT("&", INT, INT, INT, AND, 0),
                                    DIRECT("|", INT, INT, INT, OR, 0),
                                    DIRECT("^", INT, INT, INT, XOR, 0),
                                    DIRECT("<<", INT, INT, INT, SHIFT_LEFT, 0),
                                    DIRECT(">>", INT, INT, INT, SHIFT_RIGHT, 0),
                                    DIRECT(">>>", INT, INT, INT, SHIFT_UNSIGNED, 0),
                                    CALLED("-", INT, NOTHING, INT, negate_int, 0),
                                    CALLED("~", INT, NOTHING, INT, complement, 0),
                                    CALLED("ClockwiseFrom", INT, INT, BOOL, is_clockwise, 0),
                                    CALLED("-", FLOAT, NOTHING, FLOAT, negate_float, 0),
                                    CALLED("**", FLOAT, FLOAT, FLOAT, raise_float, 0),
                                    CALLED("%", FLOAT, FLOAT, FLOAT, float_remainder, 0),
                                    CALLED("~=", FLOAT, FLOAT, BOOL, is_near, 0),
                                    DIRECT("!", BOOL, NOTHING, BOOL, NOT, 0),
                                    CALLED("^^", BOOL, BOOL, BOOL, differs, 0),
                                    DIRECT("+", VECTOR, VECTOR, VECTOR, ADD_VECTOR, 0),
                                    DIRECT("-", VECTOR, VECTOR, VECTOR, SUBTRACT_VECTOR, 0),
                                    DIRECT("*", VECTOR, FLOAT, VECTOR, SCALE_VECTOR, 0),
                                    DIRECT("*", FLOAT, VECTOR, VECTOR, SCALE_VECTOR, KE_SWAPS),
                                    DIRECT("Dot", VECTOR, VECTOR, FLOAT, DOT, 0),
                                    DIRECT("Cross", VECTOR, VECTOR, VECTOR, CROSS, 0),
                                    CALLED("-", VECTOR, NOTHING, VECTOR, negate_vector, 0),
                                    CALLED("*", VECTOR, VECTOR, VECTOR, multiply_vectors, 0),
                                    CALLED("/", VECTOR, FLOAT, VECTOR, divide_vector, 0),
                                    CALLED(">>", VECTOR, ROTATOR, VECTOR, rotate, 0),
                                    CALLED("<<", VECTOR, ROTATOR, VECTOR, unrotate, 0),
                                    CALLED("+", ROTATOR, ROTATOR, ROTATOR, rotator_sum, 0),
                                    CALLED("-", ROTATOR, ROTATOR, ROTATOR, rotator_difference, 0),
                                    CALLED("*", ROTATOR, FLOAT, ROTATOR, rotator_product, 0),
                                    CALLED("*", FLOAT, ROTATOR, ROTATOR, rotator_product, KE_SWAPS),
                                    CALLED("/", ROTATOR, FLOAT, ROTATOR, rotator_quotient, 0),
                                    CALLED("<", STRING, STRING, BOOL, text_is_less, 0),
                                    CALLED(">", STRING, STRING, BOOL, text_is_less, KE_SWAPS),
                                    CALLED("<=", STRING, STRING, BOOL, text_is_at_most, 0),
                                    CALLED(">=", STRING, STRING, BOOL, text_is_at_most, KE_SWAPS),
                                    CALLED("~=", STRING, STRING, BOOL, text_is_like, 0),
                                    CALLED("$", STRING, STRING, STRING, join, KE_COERCES),
                                    CALLED("@", STRING, STRING, STRING, join_spaced, KE_COERCES),
                                    CALLED("-=", STRING, STRING, STRING, remove_text, 0),
                                    {0}};

// The running function's own object is there even when it has been destroyed.
static ke_object *subject_of(ke_vm *vm, const void *reference) {
    ke_object *object = *(ke_object *const *)reference;
    if (!object || (object->destroyed && object != vm->top->self)) {
        ke_vm_warn(vm, "Accessed None");
        return NULL;
    }
    return object;
}

static ke_name name_of(ke_vm *vm, const ke_object *object) {
    ke_span name = ke_span_of(object->name.text);
    if (!object->hidden->external || !name.length || name.chars[name.length - 1] != '\'') {
        return object->name;
    }
    name.length--;
    return ke_intern_span(vm->level->registry,
                          ke_span_after_last(ke_span_after_last(name, '\''), '.'));
}

static ke_actor *volume_of(const ke_actor *actor) {
    return actor->link ? ke_actor_medium(actor).volume : NULL;
}

#define FACT(name, store)                                                                          \
    static void find_##name(ke_vm *vm, void *result, const void *left, const void *right) {        \
        ke_object *object = subject_of(vm, left);                                                  \
        (void)right;                                                                               \
        store;                                                                                     \
    }                                                                                              \
    const ke_operation ke_##name = {find_##name}

FACT(class_of_object, *(const ke_class **)result = object ? object->cls : NULL);
FACT(name_of_object, *(ke_name *)result = object ? name_of(vm, object) : (ke_name){0});
FACT(outer_of_object, ke_vm_set_object(result, object ? object->owner : NULL));
FACT(level_of_actor, *(ke_actor **)result = object ? vm->level->first : NULL);
FACT(is_being_destroyed, *(bool *)result = object && object->destroyed);
FACT(volume_of_actor, *(ke_actor **)result = object && object->hidden->layout->is_actor
                                                 ? volume_of((ke_actor *)object)
                                                 : NULL);
