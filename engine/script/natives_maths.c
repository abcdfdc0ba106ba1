// Object's functions of numbers, vectors, rotators, quaternions and curves.
#include "script/natives.h"
#include "script/operations.h"

static int32_t random_below(ke_level *level, int32_t limit) {
    double draw = ke_level_random(level);
    return limit > 0 ? (int32_t)(draw * limit) : 0;
}

static float other_side(float x) {
    return sqrtf(1 - kp_min(x * x, 1));
}

static kp_vec3 unit_or_zero(kp_vec3 v) {
    float length = kp_length(v);
    return length > 1e-8f ? kp_scale(v, 1 / length) : kp_v3(0, 0, 0);
}

static kp_quat slerp(kp_quat a, kp_quat b, float fraction) {
    a = kp_quat_normalize(a);
    kp_vec3 turn = kp_quat_to_turn(kp_quat_mul(kp_quat_normalize(b), kp_conjugate(a)));
    return kp_quat_mul(kp_quat_from_turn(kp_scale(turn, fraction)), a);
}

GIVES(rand_int, int32_t, random_below(LEVEL, INT(0)))
GIVES(min_int, int32_t, INT(0) < INT(1) ? INT(0) : INT(1))
GIVES(max_int, int32_t, INT(0) > INT(1) ? INT(0) : INT(1))
GIVES(clamp_int, int32_t, INT(0) < INT(1) ? INT(1) : INT(0) < INT(2) ? INT(0) : INT(2))
GIVES(absolute, float, fabsf(FLOAT(0)))
GIVES(sine, float, kp_sin(FLOAT(0)))
GIVES(cosine, float, kp_cos(FLOAT(0)))
GIVES(tangent, float, kp_sin(FLOAT(0)) / kp_cos(FLOAT(0)))
GIVES(arcsine, float, kp_atan2(kp_clamp(FLOAT(0), -1, 1), other_side(FLOAT(0))))
GIVES(arccosine, float, kp_atan2(other_side(FLOAT(0)), kp_clamp(FLOAT(0), -1, 1)))
GIVES(arctangent, float, kp_atan2(FLOAT(0), FLOAT(1)))
GIVES(exponential, float, (float)ke_exp(FLOAT(0)))
GIVES(logarithm, float, (float)ke_log_e(FLOAT(0)))
GIVES(square_root, float, sqrtf(FLOAT(0)))
GIVES(square, float, FLOAT(0) * FLOAT(0))
GIVES(rand_float, float, ke_level_random(LEVEL))
GIVES(rand_range, float, FLOAT(0) + (FLOAT(1) - FLOAT(0)) * ke_level_random(LEVEL))
GIVES(min_float, float, kp_min(FLOAT(0), FLOAT(1)))
GIVES(max_float, float, kp_max(FLOAT(0), FLOAT(1)))
GIVES(clamp_float, float, FLOAT(0) < FLOAT(1) ? FLOAT(1) : kp_min(FLOAT(0), FLOAT(2)))
GIVES(lerp, float,
      FLOAT(1) + (BOOL(3) ? kp_clamp(FLOAT(0), 0, 1) : FLOAT(0)) * (FLOAT(2) - FLOAT(1)))
GIVES(smerp, float, FLOAT(1) + FLOAT(0) * FLOAT(0) * (3 - 2 * FLOAT(0)) * (FLOAT(2) - FLOAT(1)))
GIVES(ceiling, float, ceilf(FLOAT(0)))
GIVES(nearest, float, roundf(FLOAT(0)))
GIVES(vector_size, float, kp_length(VECTOR(0)))
GIVES(normal, kp_vec3, unit_or_zero(VECTOR(0)))
GIVES(mirror, kp_vec3,
      kp_add_scaled(VECTOR(0), unit_or_zero(VECTOR(1)),
                    -2 * kp_dot(VECTOR(0), unit_or_zero(VECTOR(1)))))
GIVES(ortho_rotation, ke_rotator,
      ke_quat_to_rotator(kp_quat_normalize(kp_quat_from_axes(VECTOR(0), VECTOR(1)))))
GIVES(normalize, ke_rotator,
      ((ke_rotator){(int16_t)ROTATOR(0).pitch, (int16_t)ROTATOR(0).yaw, (int16_t)ROTATOR(0).roll}))
GIVES(quat_product, kp_quat, kp_quat_mul(QUAT(0), QUAT(1)))
GIVES(quat_invert, kp_quat, kp_conjugate(QUAT(0)))
GIVES(quat_rotate, kp_vec3, kp_rotate(QUAT(0), VECTOR(1)))
GIVES(quat_from_axis, kp_quat, kp_quat_from_axis_angle(unit_or_zero(VECTOR(0)), FLOAT(1)))
GIVES(quat_from_rotator, kp_quat, ke_rotator_to_quat(ROTATOR(0)))
GIVES(quat_to_rotator, ke_rotator, ke_quat_to_rotator(kp_quat_normalize(QUAT(0))))
GIVES(quat_slerp, kp_quat, slerp(QUAT(0), QUAT(1), FLOAT(2)))

static void quat_between(ke_native_call *call) {
    kp_vec3 a = unit_or_zero(VECTOR(0)), b = unit_or_zero(VECTOR(1)), axis = kp_cross(a, b);
    float angle = kp_atan2(kp_length(axis), kp_dot(a, b));
    RESULT(kp_quat) = kp_quat_from_axis_angle(
        kp_length(axis) > 1e-6f ? unit_or_zero(axis) : kp_perpendicular(a), angle);
}

static void rand_vector(ke_native_call *call) {
    float z = 2 * ke_level_random(LEVEL) - 1;
    float angle = 2 * KP_PI * ke_level_random(LEVEL);
    RESULT(kp_vec3) = kp_v3(other_side(z) * kp_cos(angle), other_side(z) * kp_sin(angle), z);
}

static void rand_rotator(ke_native_call *call) {
    RESULT(ke_rotator).yaw = random_below(LEVEL, KE_RU_PER_TURN);
    RESULT(ke_rotator).pitch = random_below(LEVEL, KE_RU_PER_TURN);
    RESULT(ke_rotator).roll = BOOL(0) ? random_below(LEVEL, KE_RU_PER_TURN) : 0;
}

static void give_axes(ke_native_call *call, int first, kp_mat3 axes) {
    VECTOR(first) = axes.x;
    VECTOR(first + 1) = axes.y;
    VECTOR(first + 2) = axes.z;
}

DOES(get_axes, give_axes(call, 1, kp_mat3_from_quat(ke_rotator_to_quat(ROTATOR(0)))))
DOES(get_un_axes,
     give_axes(call, 1, kp_mat3_from_quat(kp_conjugate(ke_rotator_to_quat(ROTATOR(0))))))
DOES(invert, give_axes(call, 0, kp_mat3_inverse((kp_mat3){VECTOR(0), VECTOR(1), VECTOR(2)})))

ke_script_curve ke_curve_argument(ke_native_call *call, int index) {
    static const ke_property point_members[] = {
        {KE_PROPERTY("InVal", KE_FLOAT, ke_curve_point, time)},
        {KE_PROPERTY("OutVal", KE_FLOAT, ke_curve_point, value)},
        {0}};
    static const ke_struct point = {"InterpCurvePoint", sizeof(ke_curve_point), point_members};
    static const ke_property members[] = {
        {KE_PROPERTY("Points", KE_STRUCT, ke_script_curve, points), .structure = &point,
         .flags = KE_DYNAMIC},
        {0}};
    static const ke_struct whole = {"InterpCurve", sizeof(ke_script_curve), members};
    ke_script_curve curve = {0};
    ke_read_struct(call, index, &(ke_property){.type = KE_STRUCT, .structure = &whole}, &curve);
    return curve;
}

static void curve_value(ke_native_call *call) {
    ke_script_curve curve = ke_curve_argument(call, 0);
    int next = 0;
    while (next < curve.points.count && curve.points.items[next].time <= FLOAT(1)) {
        next++;
    }
    if (curve.points.count) {
        ke_curve_point a = curve.points.items[next ? next - 1 : 0],
                       b = curve.points.items[next < curve.points.count ? next : next - 1];
        RESULT(float) = a.time == b.time ? a.value
                                         : a.value + (b.value - a.value) * (FLOAT(1) - a.time) /
                                                         (b.time - a.time);
    }
    ke_array_free(&curve.points);
}

static void give_curve_range(ke_native_call *call, bool of_input) {
    ke_script_curve curve = ke_curve_argument(call, 0);
    FLOAT(1) = FLOAT(2) = 0;
    for (int i = 0; i < curve.points.count; i++) {
        float value = of_input ? curve.points.items[i].time : curve.points.items[i].value;
        FLOAT(1) = i ? kp_min(FLOAT(1), value) : value;
        FLOAT(2) = i ? kp_max(FLOAT(2), value) : value;
    }
    ke_array_free(&curve.points);
}

DOES(curve_domain, give_curve_range(call, true))
DOES(curve_range, give_curve_range(call, false))

static const ke_face_line lines[] = {
    {"const MaxInt = 0x7fffffff;", NULL},
    {"const Pi = 3.1415926535897932;", NULL},
    {STATIC "int Rand(int Max);", rand_int},
    {STATIC "int Min(int A, int B);", min_int},
    {STATIC "int Max(int A, int B);", max_int},
    {STATIC "int Clamp(int V, int A, int B);", clamp_int},
    {STATIC "float Abs(float A);", absolute},
    {STATIC "float Sin(float A);", sine},
    {STATIC "float Cos(float A);", cosine},
    {STATIC "float Tan(float A);", tangent},
    {STATIC "float Asin(float A);", arcsine},
    {STATIC "float Acos(float A);", arccosine},
    {STATIC "float Atan(float Y, float X);", arctangent},
    {STATIC "float Exp(float A);", exponential},
    {STATIC "float Loge(float A);", logarithm},
    {STATIC "float Sqrt(float A);", square_root},
    {STATIC "float Square(float A);", square},
    {STATIC "float FRand();", rand_float},
    {STATIC "float RandRange(float Min, float Max);", rand_range},
    {STATIC "float FMin(float A, float B);", min_float},
    {STATIC "float FMax(float A, float B);", max_float},
    {STATIC "float FClamp(float V, float A, float B);", clamp_float},
    {STATIC "float Lerp(float Alpha, float A, float B, optional bool bClampRange);", lerp},
    {STATIC "float Smerp(float Alpha, float A, float B);", smerp},
    {STATIC "float Ceil(float A);", ceiling},
    {STATIC "float Round(float A);", nearest},
    {STATIC "float VSize(vector A);", vector_size},
    {STATIC "vector Normal(vector A);", normal},
    {STATIC "Invert(out vector X, out vector Y, out vector Z);", invert},
    {STATIC "vector VRand();", rand_vector},
    {STATIC "vector MirrorVectorByNormal(vector V, vector Normal);", mirror},
    {STATIC "GetAxes(rotator A, out vector X, out vector Y, out vector Z);", get_axes},
    {STATIC "GetUnAxes(rotator A, out vector X, out vector Y, out vector Z);", get_un_axes},
    {STATIC "rotator RotRand(optional bool bRoll);", rand_rotator},
    {STATIC "rotator OrthoRotation(vector X, vector Y, vector Z);", ortho_rotation},
    {STATIC "rotator Normalize(rotator Rot);", normalize},
    {STATIC "quat QuatProduct(quat A, quat B);", quat_product},
    {STATIC "quat QuatInvert(quat A);", quat_invert},
    {STATIC "vector QuatRotateVector(quat A, vector B);", quat_rotate},
    {STATIC "quat QuatFindBetween(vector A, vector B);", quat_between},
    {STATIC "quat QuatFromAxisAndAngle(vector Axis, float Angle);", quat_from_axis},
    {STATIC "quat QuatFromRotator(rotator A);", quat_from_rotator},
    {STATIC "rotator QuatToRotator(quat A);", quat_to_rotator},
    {STATIC "quat QuatSlerp(quat A, quat B, float Slerp);", quat_slerp},
    {STATIC "float InterpCurveEval(InterpCurve Curve, float Input);", curve_value},
    {STATIC "InterpCurveGetOutputRange(InterpCurve Curve, out float Min, out float Max);",
     curve_range},
    {STATIC "InterpCurveGetInputDomain(InterpCurve Curve, out float Min, out float Max);",
     curve_domain},
    {0}};

const ke_class_face ke_maths_face = {"Object", lines};
