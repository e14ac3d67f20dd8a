// Compiles HLSL files as wgpu does outside a debug build, with Microsoft's own library. It runs under Wine.
//
// usage: direct3d.exe fxc|dxc LIBRARY.dll FILE...
//
// A file's first line names the profile and the entry point: "// cs_5_1 main".
#define COBJMACROS
#include <d3dcompiler.h>
#include <stdio.h>
#include <string.h>
#include <windows.h>

// MinGW has no header for DXC. These are the starts of the method tables of IDxcCompiler3 and IDxcResult.
typedef struct {
    const void *text;
    SIZE_T size;
    UINT code_page;
} DxcSource;

typedef struct {
    void *inherited[3];
    HRESULT(WINAPI *compile)(void *self, const DxcSource *, const wchar_t **arguments, UINT count, void *includes,
                             REFIID, void *result);
} DxcCompiler;

typedef struct {
    void *inherited[3];
    HRESULT(WINAPI *status)(void *self, HRESULT *status);
    void *code;
    HRESULT(WINAPI *errors)(void *self, ID3DBlob **errors);
} DxcResult;

static const GUID COMPILER_CLASS = {0x73e22d93, 0xe6ce, 0x47f3, {0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0}};
static const GUID COMPILER = {0x228b4687, 0x5a6a, 0x4730, {0x90, 0x0c, 0x97, 0x02, 0xb2, 0x20, 0x3f, 0x54}};
static const GUID RESULT = {0x58346cda, 0xdde7, 0x4497, {0x94, 0x61, 0x6f, 0x87, 0xaf, 0x5e, 0x06, 0x59}};

static char source[1 << 24], profile[16], entry[256];

static HRESULT fxc(HMODULE library, ID3DBlob **errors) {
    pD3DCompile compile = (pD3DCompile)(void *)GetProcAddress(library, "D3DCompile");
    ID3DBlob *code;
    UINT flags = D3DCOMPILE_ENABLE_STRICTNESS;
    return compile(source, strlen(source), "hlsl", NULL, NULL, entry, profile, flags, 0, &code, errors);
}

static HRESULT dxc(HMODULE library, ID3DBlob **errors) {
    HRESULT(WINAPI * create)(REFCLSID, REFIID, void *) = (void *)GetProcAddress(library, "DxcCreateInstance");
    wchar_t wide_profile[16], wide_entry[256];
    MultiByteToWideChar(CP_UTF8, 0, profile, -1, wide_profile, ARRAYSIZE(wide_profile));
    MultiByteToWideChar(CP_UTF8, 0, entry, -1, wide_entry, ARRAYSIZE(wide_entry));
    const wchar_t *flags[] = {L"hlsl", L"-E", wide_entry, L"-T", wide_profile, L"-HV", L"2018", L"-no-warnings", L"-Ges"};
    DxcSource text = {source, strlen(source), CP_UTF8};

    DxcCompiler **compiler;
    DxcResult **result;
    HRESULT status = create(&COMPILER_CLASS, &COMPILER, &compiler);
    if (FAILED(status)) return status;
    status = (*compiler)->compile(compiler, &text, flags, ARRAYSIZE(flags), NULL, &RESULT, &result);
    if (FAILED(status)) return status;
    (*result)->status(result, &status);
    (*result)->errors(result, errors);
    // wgpu takes any message from DXC for a failure. An empty one still has its terminator.
    return SUCCEEDED(status) && *errors && ID3D10Blob_GetBufferSize(*errors) > 1 ? E_FAIL : status;
}

static int compile_file(HMODULE library, const char *compiler, const char *path) {
    FILE *file = fopen(path, "rb");
    source[file ? fread(source, 1, sizeof source - 1, file) : 0] = 0;
    if (!file || fclose(file) || sscanf(source, "// %15s %255s", profile, entry) != 2) {
        printf("%s can't be read, or doesn't start with // PROFILE ENTRY\n", path);
        return 2;
    }
    ID3DBlob *errors = NULL;
    HRESULT status = strcmp(compiler, "fxc") == 0 ? fxc(library, &errors) : dxc(library, &errors);
    if (SUCCEEDED(status)) return 0;
    if (errors) printf("%.*s\n", (int)ID3D10Blob_GetBufferSize(errors), (char *)ID3D10Blob_GetBufferPointer(errors));
    printf("HRESULT %#lx\n", status);
    return 1;
}

int main(int count, char **arguments) {
    if (count < 4) {
        puts("usage: direct3d.exe fxc|dxc LIBRARY.dll FILE...");
        return 2;
    }
    HMODULE library = LoadLibraryA(arguments[2]);
    if (!library) {
        printf("%s can't be loaded: Windows error %lu\n", arguments[2], GetLastError());
        return 2;
    }
    int status = 0;
    for (int index = 3; index < count && status == 0; index++) status = compile_file(library, arguments[1], arguments[index]);
    return status;
}
